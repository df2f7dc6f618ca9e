"""Finds what is worth remembering in a session, by rules or by asking a model."""
