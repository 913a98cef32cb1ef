"""Projects: speakers and scenes, and the files that describe them."""
