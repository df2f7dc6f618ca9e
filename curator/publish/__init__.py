"""Writes the curated set: what was approved, for any program to read."""
