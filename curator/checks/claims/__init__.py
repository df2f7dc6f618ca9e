"""A checker for each kind of claim that a text can make about a repository."""
