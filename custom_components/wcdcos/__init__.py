"""wcdcOS: durable jobs, owned data and sandboxed apps for Home Assistant."""
