"""Turns agents' sessions into proposals."""
