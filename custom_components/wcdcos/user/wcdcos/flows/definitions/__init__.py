"""What pipelines and agents share: their files' vocabulary and their operations."""
