"""Nothing after the window may reach a feature."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from models.zone.default import ZoneModel
from models.zone.features import by_side
from models.zone.windows import zone_windows
from pipeline.cache import stacked
from pipeline.importing.matches import convert
from pipeline.progress import Progress
from pipeline.soccer.reading.tracking import BALL
from pipeline.soccer.simulation import simulate_match
from tests.support.matches import add_match, add_table, full_rows, possessions_of, write_dvideo


def features(project, match, start_s, window_s=5):
    """All that any of the three models reads."""
    [possession] = [p for p in possessions_of(project, match) if (p.span.period, p.start_s) == (1, start_s)]
    settings = {"protocol": "paper", "window_s": window_s, "seed": 0}
    [window] = zone_windows(project, settings, [possession.id])
    model = ZoneModel(settings)
    return model.inputs_of(stacked([model.parts(window)])) | {"rhythm": by_side(window.rhythm)}


def disturbed(tracking, after_s):
    """Everybody is somewhere else, one player has gone, and a stranger has come on."""
    later, rows = pl.col("time_s") > after_s + 0.001, tracking.rows
    x, y = pl.Series(np.random.default_rng(0).normal(0, 3, rows.height)), -pl.col("y")
    rows = rows.filter(~(later & (pl.col("player") == "0-3"))).with_columns(
        x=pl.when(later).then(pl.col("x") + pl.lit(x).head(pl.len()) * (pl.col("team") != BALL) + 1).otherwise("x"),
        y=pl.when(later).then(y).otherwise("y"),
        player=pl.when(later & (pl.col("player") == "1-5")).then(pl.lit("1-00")).otherwise(pl.col("player").cast(str)),
    )
    return replace(tracking, rows=rows)


@pytest.mark.parametrize("window_s", [3, 5, 7])
@pytest.mark.parametrize("owner", ["named", "inferred"])
def test_changing_everything_after_the_window_changes_no_feature(project, owner, window_s):
    tracking = simulate_match(4, half_s=70)
    if owner == "inferred":
        tracking = replace(tracking, rows=tracking.rows.drop("owner"))
    match = convert(project.root, tracking, Progress()).store(project)
    assert project.matches.file(match.id).facts.owner_inferred == (owner == "inferred")
    start_s = [p.start_s for p in possessions_of(project, match) if p.duration_s > 10][1]
    original = features(project, match, start_s, window_s)
    versions = (  # each replaces the one before, so it is read before the next is stored
        convert(project.root, disturbed(tracking, start_s + after_s), Progress()).store(project)
        for after_s in (window_s, window_s - 0.5)
    )
    changed_after, changed_inside = (features(project, version, start_s, window_s) for version in versions)
    np.testing.assert_equal(changed_after, original)
    assert not any(np.array_equal(changed_inside[name], original[name], equal_nan=True) for name in original)


def test_a_dvideo_event_after_the_window_does_not_pull_the_ball(project, tmp_path):
    events = [(1, 7, 40, 30, 1), (100, 9, 50, 20, 1)]
    versions = (
        add_match(project, *write_dvideo(tmp_path / name, [*events, (160, 10, x, 36, 1), (500, 11, x, 36, 3)]))
        for name, x in (("forward", 100), ("back", 10))
    )
    outcomes, seen = zip(
        *((possessions_of(project, m)[0].success, features(project, m, 0)) for m in versions), strict=True
    )
    assert outcomes == (True, False)
    np.testing.assert_equal(*seen)


def test_a_ball_lost_over_the_windows_end_is_not_drawn_towards_where_it_is_found(project):
    def match_with(x):
        time_s, is_ball = pl.col("time_s"), pl.col("team") == "ball"
        ball_x = pl.when(time_s > 6).then(x).when(time_s <= 4).then(time_s)
        return add_table(project, full_rows().with_columns(x=pl.when(is_ball).then(ball_x).otherwise("x")))

    np.testing.assert_equal(features(project, match_with(40), 0), features(project, match_with(-40), 0))


def test_an_attack_the_other_way_gives_the_same_features(project):
    rows = full_rows()
    one, other = add_table(project, rows), add_table(project, rows.with_columns(-pl.col("x", "y")))
    assert one.directions != other.directions
    for name, values in features(project, one, 0).items():
        np.testing.assert_allclose(features(project, other, 0)[name], values, atol=1e-4)


def test_players_out_of_view_leave_every_feature_a_number(project):
    few = pl.col("player").is_in(["", "h2", "h6", "h9", "a2", "a6", "a9"])
    match = add_table(project, full_rows().filter(few & ((pl.col("time_s") < 3) | (pl.col("team") != "away"))))
    assert np.isfinite(features(project, match, 0)["all"]).all()
