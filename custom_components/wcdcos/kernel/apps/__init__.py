"""Apps: their manifests, their loading, and the catalog of those that loaded."""
