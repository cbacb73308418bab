"""A job's calls and their answers, and the calls that stay open until something answers."""
