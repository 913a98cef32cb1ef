"""Draw and synthesize the media of the projects in `examples/`."""
