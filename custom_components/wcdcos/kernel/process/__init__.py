"""Jobs, their records, the scheduler and the workers."""
