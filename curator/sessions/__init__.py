"""Past sessions, for a person to list, search, read and quote. Nothing is cached on disk."""
