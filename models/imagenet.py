"""Backbones are loaded with their real ImageNet weights. Without them there is an error, never random ones."""

import io
import os
from contextlib import redirect_stdout
from pathlib import Path

import keras
import numpy as np

from models.weights_folder import WEIGHTS_VARIABLE
from pipeline.errors import SidelineError

VGG16 = "vgg16.tv_in1k"
EFFICIENTNET_B0 = "efficientnet_b0.ra_in1k"
_LONGEST_WAIT_S = 2_000_000
"""The system counts a wait in 31 bits of milliseconds, so a longer HF_HUB_ETAG_TIMEOUT overflows on connecting."""
_MEAN, _DEVIATION = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)], np.float32)


def normalised(pictures: np.ndarray) -> np.ndarray:
    """Return the backbones' input for (..., 3) RGB bytes."""
    return (pictures.astype(np.float32) / 255 - _MEAN) / _DEVIATION


def load_backbone(name: str) -> keras.Model:
    import keras_hub
    from huggingface_hub import constants as hub

    hub.HF_HUB_ETAG_TIMEOUT = min(hub.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_S)
    folder = os.environ.get(WEIGHTS_VARIABLE)
    if folder and not all(Path(folder, name, file).is_file() for file in ("config.json", "model.safetensors")):
        raise SidelineError(f"{Path(folder, name)} needs config.json and model.safetensors, from timm/{name}")
    try:
        with redirect_stdout(io.StringIO()):  # it names every layer that it loads
            return keras_hub.models.Backbone.from_preset(str(Path(folder, name)) if folder else f"hf://timm/{name}")
    except Exception as error:  # three libraries and the network each fail in their own way
        how = "Check that folder" if folder else "Go online once, or name a folder that holds them with --weights"
        raise SidelineError(f"The ImageNet weights timm/{name} could not be loaded. {how}") from error
