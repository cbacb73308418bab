"""The sandboxed processes behind steps on other machines: `client` at home, `runner` on a node."""

TOPIC = "wcdcos"
"""Of the Dask events in which a node tells of a step that is under way."""
