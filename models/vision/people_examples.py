"""The people's network learns from crops of real pictures, into which people from other pictures are pasted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.vision.augmentation import colour_matrix, crop_matrix, degraded, log_uniform
from models.vision.clips import Clip, rows_by_file
from models.vision.examples import Example, bump
from pipeline.vision import people
from pipeline.vision.camera import moved
from pipeline.vision.tracks import Box

SIDE = 192
_CELLS = SIDE // people.STRIDE
_HEIGHTS_PX = (18, 240)  # a crop is scaled so that one of its people is this tall
_SCALES = (0.6, 4)
_PASTED_A_CROP = (0, 0, 0, 1, 1, 2, 4)
_LEAST_IN_VIEW = 0.4  # with less of a person's box inside the crop, they are neither a person nor background
_BELL_SHARE = 0.09  # of a box's side
_SHORTEST_CUT_OUT_PX = 36
_CUT_OUT_HEIGHT_PX = 128
_CUT_OUT_FILLS = (0.25, 0.75)  # a mask that fills less or more of its box has failed
_SQUEEZED_SIZE = (1138, 640)  # the stills of matches were squeezed from 16:9


@dataclass(frozen=True, eq=False)
class Still:
    """A still is one RGB picture with its people. `source` is as in `Clip`."""

    source: str
    pixels: np.ndarray
    people: Sequence[Box] = ()
    doubtful_people: Sequence[Box] = ()


def clip_stills(clip: Clip) -> Iterator[Still]:
    for number, boxes in clip.people.items():
        yield Still(clip.source, clip.pictures[number].pixels, boxes, clip.doubtful_people.get(number, ()))


def soccer_stills(folder: Path) -> Iterator[Still]:
    for name, rows in rows_by_file(folder / "boxes.csv").items():
        stored = np.asarray(cv2.imread(str(folder / name), cv2.IMREAD_COLOR_RGB))
        pixels = cv2.resize(stored, _SQUEEZED_SIZE) if name.startswith("match") else stored
        stretch = pixels.shape[1] / stored.shape[1]
        boxes = []
        for row in rows:
            left, top, width, height = (float(row[side]) for side in ("left", "top", "width", "height"))
            if row["kind"] != "ball":
                boxes.append(Box((left + width / 2) * stretch, top + height / 2, width * stretch, height))
        yield Still(name.split("-")[1], pixels, boxes)


def cut_out(still: Still) -> Still | None:
    """Return the still's tallest person alone, as RGBA pixels that their box fills, unless GrabCut fails on them."""
    box = max(still.people, key=lambda box: box.height, default=None)
    if box is None or box.height < _SHORTEST_CUT_OUT_PX:
        return None
    scale, margin = _CUT_OUT_HEIGHT_PX / box.height, _CUT_OUT_HEIGHT_PX // 8
    width, height = max(round(box.width * scale), 1), _CUT_OUT_HEIGHT_PX
    matrix = np.array([[scale, 0, margin - box.left * scale], [0, scale, margin - box.top * scale]])
    size = (width + 2 * margin, height + 2 * margin)
    patch = cv2.warpAffine(still.pixels, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    mask = np.zeros(patch.shape[:2], np.uint8)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(patch, mask, (margin, margin, width, height), models[0], models[1], 2, cv2.GC_INIT_WITH_RECT)
    inside = np.s_[margin:-margin, margin:-margin]
    is_person = mask[inside] == cv2.GC_PR_FGD
    if not _CUT_OUT_FILLS[0] < is_person.mean() < _CUT_OUT_FILLS[1] or is_person.any(axis=1).mean() < 0.85:
        return None
    return Still(still.source, np.dstack([patch[inside], is_person * np.uint8(255)]))


def _paste(rng: Generator, picture: np.ndarray, person: np.ndarray) -> Box:
    """Paste a cut-out, in other colours and leaning, and return its box."""
    upper, lower = np.array_split(person[..., :3], 2)
    lower_colours = colour_matrix(rng)
    upper_colours = colour_matrix(rng) if rng.random() < 0.5 else lower_colours
    colours = np.vstack([cv2.transform(upper, upper_colours), cv2.transform(lower, lower_colours)])
    middle = np.array(person.shape[1::-1]) / 2
    lean_deg = rng.uniform(-90, 90) if rng.random() < 0.15 else rng.normal(0, 8)  # keepers dive
    placing = cv2.getRotationMatrix2D(middle.tolist(), lean_deg, log_uniform(rng, 24, 200) / len(person))
    placing[:, 2] += rng.uniform(0.1, 0.9, 2) * SIDE - middle
    opacity = cv2.warpAffine(cv2.blur(person[..., 3], (3, 3)), placing, (SIDE, SIDE))
    share = opacity.astype(np.float32) / 255
    picture[:] = cv2.blendLinear(cv2.warpAffine(colours, placing, (SIDE, SIDE)), picture, share, 1 - share)
    outline = moved(np.argwhere(person[::2, ::2, 3])[:, ::-1] * 2, placing)
    least, most = outline.min(axis=0), outline.max(axis=0)
    return Box(*(least + most) / 2, *(most - least))


def people_example(rng: Generator, still: Still, draw_cut_out: Callable[[Generator], Still]) -> Example:
    if still.people and rng.random() < 0.8:
        chosen = still.people[int(rng.integers(len(still.people)))]
        around, scale = np.array(chosen.centre), np.clip(log_uniform(rng, *_HEIGHTS_PX) / chosen.height, *_SCALES)
    else:
        around, scale = rng.uniform(0, still.pixels.shape[1::-1]), log_uniform(rng, 0.9, 2)
    crop = crop_matrix(rng, still.pixels, around, float(scale), SIDE)
    pixels = cv2.warpAffine(still.pixels, crop[:2], (SIDE, SIDE))
    boxes = [box.moved(crop) for box in still.people]
    boxes += [_paste(rng, pixels, draw_cut_out(rng).pixels) for _ in range(rng.choice(_PASTED_A_CROP))]
    [pixels] = degraded(rng, [pixels])
    doubtful = [box.moved(crop) for box in still.doubtful_people]
    return Example(pixels, *_maps(boxes, doubtful))


def _maps(boxes: list[Box], doubtful: list[Box]) -> tuple[np.ndarray, np.ndarray]:
    """Return the right maps and their weights. Where people overlap, the smaller one's box is asked for."""
    maps, weights = np.zeros((2, people.MAPS, _CELLS, _CELLS), np.float32)
    weights[people.CENTRE] = 1
    for box in sorted(boxes + doubtful, key=lambda box: -box.height):
        left, top, right, bottom = np.clip([box.left, box.top, box.right, box.bottom], 0, SIDE - 1) / people.STRIDE
        in_view = (right - left) * (bottom - top) * people.STRIDE**2 / (box.width * box.height)
        if in_view == 0:
            continue
        spreads = (max(_BELL_SHARE * side, 0.5) for side in (right - left, bottom - top))
        centre = np.minimum([(left + right) / 2, (top + bottom) / 2], _CELLS - 1)
        bell = bump(_CELLS, *centre, *spreads)
        if box in doubtful or in_view < _LEAST_IN_VIEW:
            weights[people.CENTRE, bell > 0.005] = 0
            continue
        maps[people.CENTRE] = np.maximum(maps[people.CENTRE], bell)
        rows, columns = np.nonzero(bell > 0.2)
        reaches = np.array([columns - left, rows - top, right - columns, bottom - rows]) * people.STRIDE
        maps[people.LOG_REACH, rows, columns] = np.log(reaches.clip(1) / people.REACH_UNIT_PX)
        weights[people.LOG_REACH, rows, columns] = 2 * bell[rows, columns] / bell[rows, columns].sum()
    weights[people.CENTRE, maps[people.CENTRE] > 0.05] = 1
    return maps, weights
