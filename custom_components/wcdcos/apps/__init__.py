"""The apps that ship with wcdcOS. Only workers run them."""
