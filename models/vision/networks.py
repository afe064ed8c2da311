"""These are the two networks. Each takes (batch, channels, height, width) pixels, and gives maps of its picture.

They scale their input by multiplying, since ONNX Runtime takes as long to divide a picture as to convolve it.
"""

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from pipeline.vision import balls, people

BACKBONE = "mobilenetv3_large_100.ra_in1k"
_RARE_LOG_ODDS = -4.0  # nearly every cell is empty, and training starts faster from there
_USUAL_DIFFERENCE = 32
_FROZEN_LAYERS = 4


def _convolution(
    inputs: int, outputs: int, stride: int = 1, side: int = 3, spacing: int = 1, groups: int = 1
) -> nn.Module:
    padding = spacing * (side // 2)
    convolution = nn.Conv2d(inputs, outputs, side, stride, padding, spacing, groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _separable(width: int, spacing: int = 1) -> nn.Module:
    return nn.Sequential(
        _convolution(width, width, side=5, spacing=spacing, groups=width), _convolution(width, width, side=1)
    )


def _head(inputs: int, maps: int) -> nn.Module:
    head = nn.Conv2d(inputs, maps, 1)
    with torch.no_grad():
        head.bias[0] = _RARE_LOG_ODDS
    return head


def _doubled(maps: Tensor) -> Tensor:
    return interpolate(maps, scale_factor=2.0)


class Residual(nn.Sequential):
    """These layers add to their input."""

    def forward(self, maps: Tensor) -> Tensor:
        return maps + super().forward(maps)


class BallNetwork(nn.Module):
    """This small U-Net sees a picture and how its neighbours differ from it. It is trained from nothing."""

    chances = 2
    """So many of its first maps are log odds."""
    learning_rate = 3.5e-3

    def __init__(self) -> None:
        super().__init__()
        self.to_quarter = nn.Sequential(
            _convolution(balls.CHANNELS, 16, 2), _convolution(16, 32, 2), Residual(_convolution(32, 32))
        )
        self.to_eighth = nn.Sequential(_convolution(32, 48, 2), Residual(_convolution(48, 48), _convolution(48, 48)))
        self.to_sixteenth = nn.Sequential(
            _convolution(48, 80, 2),
            Residual(_convolution(80, 80), _convolution(80, 80)),
            Residual(_separable(80)),
            _convolution(80, 48, side=1),
        )
        self.back_to_eighth = nn.Sequential(Residual(_convolution(48, 48)), _convolution(48, 32, side=1))
        self.head = nn.Sequential(_convolution(32, 32), _head(32, balls.MAPS))

    def forward(self, pixels: Tensor) -> Tensor:
        quarter = self.to_quarter(pixels * (1 / _USUAL_DIFFERENCE))
        eighth = self.to_eighth(quarter)
        eighth = self.back_to_eighth(eighth + _doubled(self.to_sixteenth(eighth)))
        return self.head(quarter + _doubled(eighth))


class PeopleNetwork(nn.Module):
    """This is ImageNet's MobileNetV3, cut at a sixteenth of the picture, under a head that marks people's centres."""

    chances = 1
    learning_rate = 8e-4

    def __init__(self) -> None:
        super().__init__()
        whole = timm.create_model(BACKBONE, pretrained=True)
        self.to_eighth = nn.Sequential(whole.conv_stem, whole.bn1, *whole.blocks[:3])
        # The first layers see only edges and colours, and would take two thirds of the training's time.
        self.to_eighth[:_FROZEN_LAYERS].requires_grad_(False).eval()
        self.to_sixteenth = nn.Sequential(
            *whole.blocks[3:5],
            _convolution(112, 96, side=1),
            Residual(_separable(96)),
            Residual(_separable(96, spacing=2)),
            _convolution(96, 64, side=1),
        )
        self.across = _convolution(40, 64, side=1)
        self.head = nn.Sequential(_separable(64), _separable(64), _head(64, people.MAPS))
        self.register_buffer("mean", torch.tensor(whole.pretrained_cfg["mean"]).view(3, 1, 1))
        self.register_buffer("spread", torch.tensor(whole.pretrained_cfg["std"]).view(3, 1, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        eighth = self.to_eighth((pixels - 255 * self.mean) * (1 / (255 * self.spread)))
        return self.head(self.across(eighth) + _doubled(self.to_sixteenth(eighth)))


Network = BallNetwork | PeopleNetwork


class WithChances(nn.Module):
    """A network is shipped in this wrapper, which turns its log odds into chances."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> Tensor:
        maps, chances = self.network(pixels), self.network.chances
        return torch.cat([maps[:, :chances].sigmoid(), maps[:, chances:]], dim=1)
