"""Masks secrets and personal data, and flags text that tries to steer an agent."""
