"""Training both networks from scratch, on all speakers."""

from collections.abc import Mapping

import numpy as np
import torch

from .adversarial import train_postfilter
from .analysis import extract_targets
from .regression import (
    MultiSpeakerModel,
    initialize_output,
    measure_envelope_errors,
    train_acoustic_model,
)
from .tensors import Dataset

_LEARNING_RATE = 2e-3


def train_networks(
    arrays: Mapping[str, np.ndarray], *, epochs: int, postfilter_step_count: int
) -> dict[str, np.ndarray]:
    """Return the weights, keyed as in a voice file, and the speakers' `embeddings`."""
    torch.manual_seed(0)
    dataset = Dataset.from_arrays(arrays)
    model, targets = MultiSpeakerModel(dataset), extract_targets(dataset)
    initialize_output(model, targets)
    train_acoustic_model(model, dataset, targets, epochs=epochs, learning_rate=_LEARNING_RATE)
    errors_db = measure_envelope_errors(model, dataset, targets)
    print("held-out envelope error of each speaker, dB:", *(f"{x:.2f}" for x in errors_db))
    postfilter = train_postfilter(model, dataset, targets, step_count=postfilter_step_count)
    state = model.acoustic.state_dict(prefix="acoustic.") | postfilter.state_dict(
        prefix="postfilter."
    )
    del state["postfilter.noise.weight"]
    return {name: x.numpy() for name, x in (state | {"embeddings": model.embeddings.data}).items()}
