"""This module poses the simulated athlete and the bystanders, as limbs with round ends."""

from dataclasses import dataclass

import numpy as np

from pipeline.rig.simulator.script import CHEST_M, Script

Colour = tuple[int, int, int]
_SHIRTS = ((40, 40, 200), (190, 90, 30), (240, 240, 240), (30, 190, 240), (45, 45, 45), (130, 50, 110), (40, 120, 240))
_TROUSERS = ((215, 215, 215), (40, 40, 40), (110, 60, 30), (120, 120, 125), (40, 40, 150))
_SKINS = ((120, 155, 205), (150, 180, 230), (75, 105, 150), (50, 70, 100))
_HAIRS = ((25, 25, 30), (40, 65, 100), (100, 170, 200))
_UP = np.array([0, 1, 0])
_RUNNING_STRIDE_M, _RUNNING_RAD_S = 0.35, 11
_WALKING_STRIDE_M, _WALKING_RAD_S = 0.28, 6
_WALK_S = 4  # a walker is under way for about this long either side of the touch

_JOINTS = {
    "waist": (0.08, -0.36, 0),
    "breast": (0.09, 0.03, 0),
    "hip": (0.09, -0.45, 0),
    "knee": (0.13, -0.86, 0.07),
    "ankle": (0.16, -1.29, 0),
    "toe": (0.18, -1.31, 0.13),
    "shoulder": (0.22, 0.1, 0),
    "elbow": (0.29, -0.18, 0),
    "hand": (0.3, -0.44, 0.08),
    "chin": (0, 0.29, 0.03),
    "brow": (0, 0.34, 0.03),
    "crown": (0, 0.38, -0.02),
}
"""These are the left joints of a person at rest, in metres from the chest: leftwards, upwards and forwards."""
_INDEX = {name: index for index, name in enumerate(_JOINTS)}
_AT_REST = np.array(list(_JOINTS.values())) * np.array([[[1, 1, 1]], [[-1, 1, 1]]])
_SWINGS = {"knee": 0.6, "ankle": 1, "toe": 1, "elbow": -0.3, "hand": -0.7}  # as shares of the stride
_SWING = np.array([[_SWINGS.get(name, 0) for name in _JOINTS]]) * np.array([[1], [-1]])
_PAIRED_LIMBS = (
    ("hip", "knee", 0.17, "trousers"),
    ("knee", "ankle", 0.12, "trousers"),
    ("ankle", "toe", 0.09, "hair"),
    ("waist", "breast", 0.25, "shirt"),
    ("shoulder", "elbow", 0.12, "shirt"),
    ("elbow", "hand", 0.09, "skin"),
)
_HEAD = (("crown", "crown", 0.21, "hair"), ("chin", "brow", 0.19, "skin"))
_LIMBS = [(side, *limb) for side in (0, 1) for limb in _PAIRED_LIMBS] + [(0, *limb) for limb in _HEAD]
LIMB_ENDS = np.array([[side * len(_JOINTS) + _INDEX[end] for end in ends] for side, *ends, _, _ in _LIMBS])
"""These are (limbs, 2) indices into a pose, which is (joints, 3) places."""
LIMB_WIDTHS_M = np.array([width_m for *_, width_m, _ in _LIMBS])


def draw_kit(rng: np.random.Generator) -> list[Colour]:
    """Return a colour for each limb of one person."""
    choices = {"shirt": _SHIRTS, "trousers": _TROUSERS, "skin": _SKINS, "hair": _HAIRS}
    kit = {part: colours[rng.integers(len(colours))] for part, colours in choices.items()}
    return [kit[part] for *_, part in _LIMBS]


def _joints(chest: np.ndarray, facing: np.ndarray, stride: np.ndarray) -> np.ndarray:
    """Return the (2, joints, 3) places of the left and right joints, with the left foot moved by `stride`."""
    axes = np.array([[facing[2], 0, -facing[0]], _UP, facing])
    return chest + _AT_REST @ axes + _SWING[..., None] * stride


def _reach(side: np.ndarray, hand: np.ndarray) -> None:
    """Move the arm among one side's joints so that it ends at `hand`."""
    shoulder, hanging_elbow = side[_INDEX["shoulder"]], side[_INDEX["elbow"]]
    side[_INDEX["elbow"]] = (shoulder + hand + hanging_elbow) / 3 - 0.05 * _UP
    side[_INDEX["hand"]] = hand


def athlete_pose(script: Script, time_s: float) -> np.ndarray:
    """The athlete faces the machine, and runs across the line of the pass."""
    stride_m = _RUNNING_STRIDE_M * script.pace(time_s) * np.sin(_RUNNING_RAD_S * time_s)
    joints = _joints(script.chest(time_s), np.array([0, 0, 1]), stride_m * np.array([0.8, 0, 0.6]))
    hands = script.hands(time_s)
    for side, leftwards in zip(joints, (1, -1), strict=True):
        if script.style != "one-handed" or leftwards == script.side:
            _reach(side, hands + np.array([leftwards * 0.1, 0, -0.04]))
    return joints.reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Bystander:
    """A bystander stands or walks, and has nothing to do with the throw. Seconds count from the touch."""

    place: np.ndarray
    """They are here at the touch."""
    facing: np.ndarray
    speed_m_s: float
    carries_ball: bool

    def _chest(self, since_s: float) -> np.ndarray:
        return self.place + CHEST_M * _UP + self.facing * self.speed_m_s * _WALK_S * np.tanh(since_s / _WALK_S)

    def ball(self, since_s: float) -> np.ndarray:
        """Return where they would hold a ball."""
        return self._chest(since_s) + 0.27 * self.facing - 0.28 * _UP

    def pose(self, since_s: float) -> np.ndarray:
        pace = self.speed_m_s * (1 - np.tanh(since_s / _WALK_S) ** 2)
        stride_m = _WALKING_STRIDE_M * pace * np.sin(_WALKING_RAD_S * since_s + self.place.sum())
        joints = _joints(self._chest(since_s), self.facing, stride_m * self.facing)
        if self.carries_ball:
            for side in joints:
                _reach(side, (2 * self.ball(since_s) + side[_INDEX["hand"]]) / 3)
        return joints.reshape(-1, 3)
