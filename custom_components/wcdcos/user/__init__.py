"""Code that runs in workers."""
