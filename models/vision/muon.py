"""Muon trains these small networks in fewer steps than Adam does, which matters without a GPU.

PyTorch has its own, but that takes no convolutions and computes in a format that most processors are slow at.
"""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.02
_FEWEST_OUTPUTS = 16
_ADAMS_STEP = 0.2  # steps are scaled to the size of Adam's, so that one learning rate serves both
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # these are the coefficients that Muon's authors give
_ROUNDS = 5


class Muon:
    """Muon makes each full convolution's step orthogonal. Adam trains the other weights."""

    def __init__(self, network: nn.Module) -> None:
        trained = [each for each in network.parameters() if each.requires_grad]
        self._momenta = {each: torch.zeros_like(each) for each in trained if _is_full_convolution(each)}
        others = [each for each in trained if not _is_full_convolution(each)]
        self._adam = torch.optim.Adam(others, fused=True)

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        self._adam.param_groups[0]["lr"] = learning_rate
        self._adam.step()
        for weights, momentum in self._momenta.items():
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            direction = _orthogonal(weights.grad.lerp(momentum, _MOMENTUM).flatten(1))
            size = learning_rate * _ADAMS_STEP * max(direction.shape) ** 0.5
            weights.mul_(1 - learning_rate * _WEIGHT_DECAY).sub_(direction.reshape(weights.shape), alpha=size)


def _is_full_convolution(weights: Tensor) -> bool:
    return weights.dim() == 4 and len(weights) >= _FEWEST_OUTPUTS and weights.shape[1] > 1


def _orthogonal(matrix: Tensor) -> Tensor:
    """Return about the nearest matrix whose singular values are all 1."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=torch.finfo().eps)
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = linear * matrix + (cubic * square + quintic * square @ square) @ matrix
    return matrix
