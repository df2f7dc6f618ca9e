"""The review pane. It draws and takes keys; the rules are in `curator.review`."""
