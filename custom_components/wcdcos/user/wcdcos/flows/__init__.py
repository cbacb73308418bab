"""The interpreters of pipelines, agents and sequences, and what they share."""
