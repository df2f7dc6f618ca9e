"""Checks memories against their repository and against each other, and gathers statistics."""
