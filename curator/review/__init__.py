"""Everything that a front end can ask for. Each module holds one family of requests."""
