"""The optimizer of every network."""

import math

import torch
from torch import Tensor, nn

_WARMUP_FRACTION = 0.02


class Optimizer:
    """AdamW with gradient clipping, and a cosine schedule from `learning_rate` to 2% of it."""

    def __init__(
        self,
        network: nn.Module,
        *,
        learning_rate: float,
        betas: tuple[float, float],
        weight_decay: float,
        max_norm: float,
    ) -> None:
        self._parameters = list(network.parameters())
        self._peak_rate, self._max_norm = learning_rate, max_norm
        self._adam = torch.optim.AdamW(
            self._parameters, betas=betas, weight_decay=weight_decay, fused=True
        )

    def compute_gradients(self, loss: Tensor) -> None:
        """Differentiate `loss` by this network alone, keeping the graph for another network."""
        self._adam.zero_grad()
        torch.autograd.backward(loss, inputs=self._parameters, retain_graph=True)

    def apply_gradients(self, *, progress: float) -> None:
        """Update the weights, at the learning rate for `progress` from 0 to 1."""
        schedule = min(progress / _WARMUP_FRACTION, 1) * (
            0.51 + 0.49 * math.cos(math.pi * progress)
        )
        self._adam.param_groups[0]["lr"] = self._peak_rate * schedule
        nn.utils.clip_grad_norm_(self._parameters, self._max_norm)
        self._adam.step()
