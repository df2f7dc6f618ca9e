"""Which project a folder belongs to, and where a project's checkouts are."""
