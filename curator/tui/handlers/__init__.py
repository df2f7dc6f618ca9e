"""What each action does. The table that names them is `curator.tui.actions`."""
