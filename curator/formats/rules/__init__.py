"""Splits an instruction file into rules, and finds them in it again. Start at `document.py`."""
