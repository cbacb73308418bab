"""The wcdcOS SDK."""
