"""Generates the parts of the repository that are made from the code."""
