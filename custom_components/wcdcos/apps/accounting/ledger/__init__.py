"""What the app stores, and how that changes."""
