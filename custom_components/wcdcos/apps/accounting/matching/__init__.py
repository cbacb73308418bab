"""Which receipt belongs to which transaction."""
