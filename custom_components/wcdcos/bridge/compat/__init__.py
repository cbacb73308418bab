"""Every use of Home Assistant that is not public API."""
