"""The `wcdcos` command and the harness for a real Home Assistant. No part of the integration."""
