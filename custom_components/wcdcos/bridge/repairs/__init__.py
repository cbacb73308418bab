"""Tells administrators what needs them: Repairs, notifications and diagnostics."""
