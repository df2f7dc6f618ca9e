"""Proposals and verdicts: the transaction that stores them, and the curated set that results."""
