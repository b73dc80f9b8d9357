"""What people see: the overlay, the status line and the window."""
