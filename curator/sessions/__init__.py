"""Reads agents' transcripts, as streams of the same kind of turn."""
