"""The actions that pass a request straight to the kernel."""
