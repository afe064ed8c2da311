"""A network is trained for a set time on an endless stream of examples, and written for ONNX Runtime."""

import copy
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss
from torch.utils.data import default_collate

from models.vision.examples import Example
from models.vision.muon import Muon
from models.vision.networks import Network, WithChances
from pipeline.vision.networks import SIDES_MULTIPLE

_BATCH = 30
_FRESH_A_BATCH = 10  # making an example takes as long as learning from it, so each is used three times on average
_KEPT_EXAMPLES = 4000
_WARM_UP_SHARE = 0.02
_DECAY_SHARE = 0.6  # the learning rate falls to nothing over this last share of the time
_DETAILS_WEIGHT = 0.3  # of the maps that describe a thing, against the one that finds it
_SAVE_EVERY_STEPS = 200
_ONNX_OPSET = 17


def _batches(make: Callable[[np.random.Generator], Example], seed: int) -> Iterator[Example]:
    rng = np.random.default_rng(seed)
    kept = deque((make(rng) for _ in range(_BATCH)), maxlen=_KEPT_EXAMPLES)
    while True:
        fresh = [make(rng) for _ in range(_FRESH_A_BATCH)]
        yield default_collate(fresh + [kept[row] for row in rng.integers(len(kept), size=_BATCH - len(fresh))])
        kept += fresh


def _loss(found: Tensor, maps: Tensor, weights: Tensor, chances: int) -> Tensor:
    """The first map, of where things are, gets the quality focal loss: plainly empty cells count for little."""
    surprises = binary_cross_entropy_with_logits(found[:, :chances], maps[:, :chances], reduction="none")
    surprises = surprises * weights[:, :chances]
    focal = surprises[:, 0] * (found[:, 0].sigmoid() - maps[:, 0]) ** 2
    errors = smooth_l1_loss(found[:, chances:], maps[:, chances:], reduction="none", beta=0.1) * weights[:, chances:]
    things = (maps[:, 0] == 1).sum().clamp(min=1)
    return (focal.sum() + _DETAILS_WEIGHT * (surprises[:, 1:].sum() + errors.sum())) / things


def train(
    network: Network, make: Callable[[np.random.Generator], Example], path: Path, minutes: float, seed: int
) -> None:
    """Write the network to `path` as it goes, with a `.safetensors` file beside it from which training can go on."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.set_flush_denormal(True)  # a processor is very slow with numbers that are nearly 0
    network.to(device, memory_format=torch.channels_last)
    optimiser, losses, started_s = Muon(network), [], time.monotonic()
    for step, batch in enumerate(_batches(make, seed), start=1):
        done = min((time.monotonic() - started_s) / 60 / minutes, 1)
        pixels, maps, weights = (torch.as_tensor(each, device=device) for each in batch)
        pixels = pixels.permute(0, 3, 1, 2).float()
        loss = _loss(network(pixels), maps, weights, network.chances)
        network.zero_grad()
        loss.backward()
        optimiser.step(network.learning_rate * min(done / _WARM_UP_SHARE, 1, (1 - done) / _DECAY_SHARE))
        losses.append(loss.item())
        if step % _SAVE_EVERY_STEPS == 0 or done == 1:
            print(f"step {step}, {done:.0%} done, loss {math.fsum(losses) / len(losses):.3f}", flush=True)
            losses.clear()
            _save(copy.deepcopy(network).cpu(), pixels.cpu(), path)
        if done == 1:
            return


def _save(network: Network, pixels: Tensor, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: each.contiguous() for name, each in network.state_dict().items()}, path.with_suffix(".safetensors")
    )
    torch.onnx.export(
        WithChances(network).eval(),
        (pixels[:1, :, : 4 * SIDES_MULTIPLE, : 4 * SIDES_MULTIPLE],),
        path,
        input_names=["pixels"],
        output_names=["maps"],
        dynamic_axes={"pixels": {2: "height", 3: "width"}, "maps": {2: "rows", 3: "columns"}},
        opset_version=_ONNX_OPSET,
        dynamo=False,
    )
