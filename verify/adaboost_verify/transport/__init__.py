"""Starting a target, and talking to it."""
