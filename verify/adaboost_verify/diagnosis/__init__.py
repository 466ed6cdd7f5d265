"""Where a fault lies, what it does, when it shows, and an edit that mends it."""
