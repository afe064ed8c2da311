"""These settings say how `catch-fused` trains its two parts. Reading this loads no TensorFlow."""

from models.catalogue import MODELS
from models.options import Settings

_EPOCHS_TIMES = {"catch-audio": 4, "catch-video": 1}


def part_settings(fused: Settings) -> dict[str, Settings]:
    """Return each part's settings, by the name of its model."""
    return {
        model: {
            **fused,
            "epochs": times * int(fused["epochs"]),
            "augment": MODELS[model].option("augment").default if fused["parts"] == "augmented" else "none",
        }
        for model, times in _EPOCHS_TIMES.items()
    }
