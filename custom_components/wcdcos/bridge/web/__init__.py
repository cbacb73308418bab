"""The panel, the card, downloads and the websocket API."""
