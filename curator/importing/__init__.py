"""Imports other tools' memories, and makes and restores backups."""
