"""Builds the presenters in assets/meshes/ from MakeHuman's CC0 data."""
