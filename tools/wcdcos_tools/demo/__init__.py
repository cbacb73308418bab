"""What `wcdcos demo` does. Needs the extra `demo`."""
