"""Installing, updating and removing apps."""
