"""Finds what speaks against a memory: its repository, its neighbours, and the caps."""
