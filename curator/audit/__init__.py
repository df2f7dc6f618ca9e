"""Finds what is wrong in instruction files as they stand. It needs no home, and stores nothing."""
