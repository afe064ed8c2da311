import numpy as np
import pytest

from pipeline.errors import SidelineError
from pipeline.soccer.match import Pitch
from tests.support.matches import add_match, passage_of, possessions_of, write_dvideo

EVENTS = [
    (31, 3, 25, 36.9, 0),
    (61, 3, 25, 36.9, 1),
    (301, 10, 85, 46.9, 0),
    (391, 17, 90, 40, 5),
    (451, 17, 70, 40, 13),
    (571, 4, 70, 40, 1),
]


@pytest.fixture
def first_half(tmp_path):
    return write_dvideo(tmp_path / "CapBotT1", EVENTS)


def test_halves_are_periods_in_metres_from_the_centre(project, tmp_path, first_half):
    match = add_match(project, *write_dvideo(tmp_path / "CapBotT2", EVENTS, direction=-1), *first_half)
    file = project.matches.file(match.id)
    assert (file.facts.rate_hz, file.facts.pitch, match.directions) == (30, Pitch(110, 73.8), {1: 1, 2: -1})
    assert (file.period(2).in_view == 11).all()
    np.testing.assert_allclose(file.positions(1, slice(1)).xy[0, :, 0], [(-48, 0), (48, 0)], atol=1e-4)


def test_the_latest_event_owns_the_ball_until_a_stoppage(project, first_half):
    found = possessions_of(project, match := add_match(project, *first_half))
    assert [(p.span.team, p.span.first, p.span.last) for p in found] == [(0, 30, 389), (1, 390, 449), (0, 570, 599)]
    assert found[0].success is True
    file = project.matches.file(match.id)
    assert [[file.facts.players[i].number for i in row[2:]] for row in file.period(1).passes] == [["3", "10"]]


def test_models_see_the_last_known_ball_and_replay_sees_it_glide(project, first_half):
    passage = passage_of(project, possessions_of(project, add_match(project, *first_half))[0])
    assert (passage.ball[:270, 0] == -30).all()
    assert passage.ball_for_replay[150, 0] == pytest.approx(0, abs=4)


def test_a_second_half_alone_is_period_two(project, tmp_path):
    assert list(add_match(project, *write_dvideo(tmp_path / "CapBotT2", EVENTS)).directions) == [2]


def test_files_that_do_not_belong_together_are_refused(project, tmp_path, first_half):
    second_half, other_match = (write_dvideo(tmp_path / name, EVENTS, 30) for name in ("CapBotT2", "RedMacT1"))
    for paths, cause in (
        (first_half[:1], r"\.ant file is missing"),
        ((*first_half, second_half[0]), r"2 \.2d and 1 \.ant"),
        ((first_half[0], second_half[1]), "is of another"),
        ((*first_half, *other_match), "one match at a time"),
    ):
        with pytest.raises(SidelineError, match=cause):
            add_match(project, *paths)


@pytest.mark.parametrize(
    ("which", "text", "cause"),
    [
        (0, "1 2 3 4\n", "x and y for up to 30 players"),
        (0, "1 2 3\n2 2\n", "not rows of numbers"),
        (0, "nan 2 3\n", "frame number"),
        (1, "1 31 2 2 0 1\n", r"player \(1 to 30\)"),
        (1, "\n", "is empty"),
    ],
)
def test_a_malformed_file_is_named_with_its_cause(project, first_half, which, text, cause):
    first_half[which].write_text(text)
    with pytest.raises(SidelineError, match=f"{first_half[which].name}.*{cause}"):
        add_match(project, *first_half)


@pytest.mark.parametrize("restart", [9, 10, 11], ids=["goal kick", "throw-in", "corner"])
def test_the_wait_before_a_restart_is_nobodys(project, tmp_path, restart):
    events = [(1, 3, 25, 36, 1), (61, 10, 90, 40, 3), (481, 17, 105, 40, restart), (541, 18, 80, 40, 0)]
    match = add_match(project, *write_dvideo(tmp_path / "T1", events))
    found = possessions_of(project, match)
    assert [(p.span.team, p.span.first, p.span.last, p.success) for p in found] == [
        (0, 0, 59, None),
        (1, 480, 599, None),
    ]
    file = project.matches.file(match.id)
    assert [[file.facts.players[i].number for i in row[2:]] for row in file.period(1).passes] == [
        ["3", "10"],
        ["17", "18"],
    ]
