"""What every part of the kernel stands on: the database, its writer, time and requests."""
