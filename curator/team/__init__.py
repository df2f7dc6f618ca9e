"""Shares memories with a team, through files that are committed to the repository."""
