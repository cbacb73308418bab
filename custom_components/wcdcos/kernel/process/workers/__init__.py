"""The sandboxed processes that jobs run in."""
