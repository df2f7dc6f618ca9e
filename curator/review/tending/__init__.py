"""Keeps approved memories true: checks, corrections, tidying, and the figures."""
