"""Bank connections: `simplefin` and `enable_banking`. Their shared types are in `model`."""
