"""Reads proposals from the files that people and programs drop."""
