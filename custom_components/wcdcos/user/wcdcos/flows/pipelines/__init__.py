"""The pipeline interpreter: YAML steps, run as jobs through `ctx`."""
