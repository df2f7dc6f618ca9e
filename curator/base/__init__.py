"""Errors, the home, files and git. Nothing here knows what a memory is."""
