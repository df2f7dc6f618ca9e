"""Fuzzes our own readers with atheris. Anything but a clear refusal is a fault."""
