"""DETR marks the people in the clips of real catches: python -m models.vision.teacher DATA/catches"""

import csv
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from transformers import AutoModelForObjectDetection, PreTrainedModel

from models.vision.clips import PEOPLE, read_frames
from pipeline.vision.tracks import Box

TEACHER = "facebook/detr-resnet-50"
_EVERY_FRAMES = 3
_ENLARGED = 1.8  # DETR was trained on larger pictures than these
_LEAST_SCORE = 0.3
_MEAN, _SPREAD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


@torch.inference_mode()
def _people(teacher: PreTrainedModel, pixels: np.ndarray) -> Iterator[tuple[float, Box]]:
    height, width, _ = pixels.shape
    enlarged = cv2.resize(pixels, None, fx=_ENLARGED, fy=_ENLARGED, interpolation=cv2.INTER_CUBIC)
    answer = teacher(pixel_values=((torch.from_numpy(enlarged) / 255 - _MEAN) / _SPREAD).permute(2, 0, 1)[None])
    scores, classes = answer.logits[0].softmax(-1)[:, :-1].max(-1)  # the last class is "nothing"
    boxes = answer.pred_boxes[0] * torch.tensor([width, height, width, height])
    for score, number, box in zip(scores.tolist(), classes.tolist(), boxes.tolist(), strict=True):
        if score >= _LEAST_SCORE and teacher.config.id2label[number] == "person":
            yield score, Box(*box)


def mark_people(folder: Path) -> None:
    teacher = AutoModelForObjectDetection.from_pretrained(TEACHER).eval()
    with PEOPLE.open("w", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["file", "frame", "score", *Box._fields])
        for clip in sorted(folder.glob("*.avi")):
            for frame, pixels in islice(read_frames(clip), 0, None, _EVERY_FRAMES):
                for score, box in _people(teacher, pixels):
                    rows.writerow([clip.name, frame, round(score, 2), *(round(side, 1) for side in box)])


if __name__ == "__main__":
    mark_people(Path(sys.argv[1]))
