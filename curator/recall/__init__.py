"""Chooses what an agent is given, from the curated set and its index alone.

Hooks run this on every prompt, so it needs only the standard library, and imports even that
sparingly. The embedder is loaded on demand.
"""
