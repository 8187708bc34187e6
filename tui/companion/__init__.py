"""What the user can do, with no screen: hold a check-in, save, undo, skip, be notified."""
