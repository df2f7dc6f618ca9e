"""Measures speed and quality. Run `make bench`, or `make bench ARGS=pane` for one part."""
