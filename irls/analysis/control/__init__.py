"""What can run, in which order, and with which integer values."""
