"""Getting started: `install`, `doctor` and the demo."""
