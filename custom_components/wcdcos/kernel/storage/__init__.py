"""Documents, files, resources and caches."""
