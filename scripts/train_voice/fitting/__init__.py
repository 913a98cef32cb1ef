"""The PyTorch half of the trainer: spectral analysis, the networks and their training loops."""
