"""Checks memories against their repository, and gathers statistics."""
