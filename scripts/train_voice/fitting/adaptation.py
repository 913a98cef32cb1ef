"""Fine-tuning the acoustic model on one new speaker. The postfilter is unchanged."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from .analysis import extract_targets
from .regression import MultiSpeakerModel, measure_envelope_errors, train_acoustic_model
from .tensors import Dataset

_LEARNING_RATE = 5e-4


def adapt_acoustic_model(
    arrays: Mapping[str, np.ndarray],
    weights: Mapping[str, np.ndarray],
    embedding: Sequence[float],
    *,
    epochs: int,
) -> tuple[dict[str, np.ndarray], tuple[float, ...], float]:
    """Train on the dataset `arrays`, starting from a voice file's `weights` and `embedding`.

    Returns:
        The acoustic model's weights, the speaker's embedding, and the held-out envelope error in
        dB, which is NaN if no recording is held out.
    """
    torch.manual_seed(0)
    dataset = Dataset.from_arrays(arrays)
    model, targets = MultiSpeakerModel(dataset), extract_targets(dataset)
    names = [name for name in model.state_dict() if name.startswith("acoustic.")]
    state = {name: torch.tensor(weights[name]) for name in names}
    model.load_state_dict(state | {"embeddings": torch.tensor([embedding])}, strict=False)
    train_acoustic_model(model, dataset, targets, epochs=epochs, learning_rate=_LEARNING_RATE)
    (error_db,) = measure_envelope_errors(model, dataset, targets)
    state = model.state_dict()
    adapted_embedding = tuple(state["embeddings"][0].tolist())
    return {name: state[name].numpy() for name in names}, adapted_embedding, error_db
