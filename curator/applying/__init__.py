"""Carries verdicts back into the files that memories were imported from."""
