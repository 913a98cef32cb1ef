"""The audio mix of a project: speech, ducked music and video sound, at a loudness target."""
