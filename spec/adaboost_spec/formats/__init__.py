"""What goes over the wire or into a file."""
