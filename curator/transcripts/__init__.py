"""Reads transcripts as streams of turns. Each agent's own format is under `agents`."""
