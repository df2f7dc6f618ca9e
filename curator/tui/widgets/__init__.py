"""The parts that the pane and its dialogs are drawn from."""
