"""Reads and writes the file formats that several features share."""
