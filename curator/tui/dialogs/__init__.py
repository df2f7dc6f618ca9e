"""Screens that open over the pane. Each is imported when it is first used."""
