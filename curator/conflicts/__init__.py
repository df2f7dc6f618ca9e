"""Compares memories with each other: which are close, which repeat and which contradict."""
