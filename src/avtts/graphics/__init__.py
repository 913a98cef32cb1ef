"""Broadcast graphics, drawn as images: text shaping, lower thirds, tickers and title cards."""
