"""Keeps memories and their history on disk, safely among several writers."""
