"""Assembly turns a reader's rows into a match's arrays and quality report."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from pipeline.errors import SidelineError
from pipeline.soccer.direction import find_direction
from pipeline.soccer.match import MAX_PLAYERS, NOBODY, SIDE, MatchFacts, Period, PeriodQuality, Player, Positions
from pipeline.soccer.ownership import find_passes, find_touches, infer_owner, touches_from, touches_in_possession
from pipeline.soccer.reading.cleaning import LeftOut, Sightings, clean, without_frozen
from pipeline.soccer.reading.tracking import BALL, Tracking, typed

MAX_PERIODS = 20
_LONGEST_SHIRT_NUMBER = 2
_GAP_FROM_STEPS = 1.5
"""A step that is so many times as long as the usual one has skipped a frame."""


@dataclass(frozen=True)
class Assembled:
    """An assembled match is one that is ready to be written to its file."""

    facts: MatchFacts
    periods: list[tuple[Period, Positions]]

    @cached_property
    def id(self) -> str:
        content = hashlib.sha256(repr((self.facts.teams, self.facts.pitch, self.facts.simulated)).encode())
        for period, positions in self.periods:
            content.update(str(period.number).encode())
            for array in (period.times_s, period.ball, period.owner, positions.xy):
                content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()[:16]

    @property
    def id_as_version(self) -> str:
        """This is the id of a match that has the arrays of another, but not its directions or line-up."""
        return hashlib.sha256(repr((self.id, self.facts.beyond_the_arrays)).encode()).hexdigest()[:16]


def assemble(tracking: Tracking) -> Assembled:
    left_out: LeftOut = Counter()
    rows = typed(tracking.rows).with_columns(pl.col("time_s").round(6))
    timed = rows.filter(pl.col("period") > 0, pl.col("time_s").is_finite())
    left_out["outside every period"] += rows.height - timed.height
    if not timed.select(pl.col("x").is_finite().any()).item():
        raise SidelineError(f"{tracking.name} has no positions in it")
    if timed["period"].n_unique() > MAX_PERIODS:
        raise SidelineError(f"{tracking.name} has more than the limit of {MAX_PERIODS} periods")
    players, ever_moves, rows = _identify(timed, tracking)
    assembler = _Assembler(tracking, players, ever_moves, rows, left_out)
    assembled = [assembler.period(number) for number in rows["period"].unique().sort()]
    periods = [each.period for each in assembled]
    rate_hz = _rate_hz([period.times_s for period in periods])
    notes = [*tracking.notes, *(f"Left out: {n:,} positions {why}." for why, n in left_out.items() if n)]
    for period in periods:
        if crowded := int((period.in_view > SIDE).any(axis=1).sum()):
            notes.append(f"Period {period.number} has more than {SIDE} a side in {crowded:,} frames.")
    if all((period.owner == NOBODY).all() for period in periods):
        notes.append("No possession is named, and none can be inferred: no player is seen at the ball.")
    facts = MatchFacts(
        name=tracking.name,
        source=tracking.source,
        teams=tracking.teams,
        pitch=tracking.pitch,
        rate_hz=rate_hz,
        players=tuple(players),
        periods=tuple(_quality(each.period, rate_hz, each.direction, each.direction_basis) for each in assembled),
        owner_inferred=not assembler.names_owner,
        ball_from_events=assembler.has_events,
        simulated=tracking.simulated,
        credit=tracking.credit,
        notes=tuple(notes),
    )
    return Assembled(facts, [(each.period, each.positions) for each in assembled])


def _identify(rows: pl.DataFrame, tracking: Tracking) -> tuple[list[Player], np.ndarray, pl.DataFrame]:
    """Return the players, whether each ever moves, and the rows with their index as `who`."""
    table = (
        rows.filter(pl.col("team") != BALL, pl.col("x").is_finite())
        .group_by("team", "player")
        .agg(moves=(pl.col("x").min() < pl.col("x").max()) | (pl.col("y").min() < pl.col("y").max()))
        .sort("team", pl.col("player").cast(pl.String))
        .with_row_index("who")
    )
    players = []
    ranks = table.select("team", "player", rank=pl.int_range(1, pl.len() + 1).over("team"))
    for team, id_, rank in ranks.iter_rows():
        made_up = "" if tracking.roster else str(rank)
        number = id_ if len(id_) <= _LONGEST_SHIRT_NUMBER else made_up
        name, number = tracking.roster.get(id_, ("", number))
        players.append(Player(id_, team, name, number))
    rows = rows.join(table.drop("moves"), on=["team", "player"], how="left")
    who = pl.when(pl.col("team") == BALL).then(len(players)).otherwise(pl.col("who")).cast(pl.Int32).fill_null(NOBODY)
    return players, table["moves"].to_numpy(), rows.with_columns(who=who)


@dataclass(frozen=True)
class _AssembledPeriod:
    """This is one period's arrays, with the way that team 0 attacks and what that rests on."""

    period: Period
    positions: Positions
    direction: int
    direction_basis: str


class _Assembler:
    """The assembler turns a match's rows into arrays, a period at a time."""

    def __init__(
        self, tracking: Tracking, players: list[Player], ever_moves: np.ndarray, rows: pl.DataFrame, left_out: LeftOut
    ) -> None:
        self._tracking, self._ever_moves, self._rows, self._left_out = tracking, ever_moves, rows, left_out
        self._index = {player.id: index for index, player in enumerate(players)}
        self._team_of = np.array([player.team for player in players], int)
        self.names_owner = rows["owner"].null_count() < rows.height
        self.has_events = rows["toucher"].null_count() < rows.height

    def period(self, number: int) -> _AssembledPeriod:
        rows = self._rows.filter(pl.col("period") == number)
        frames = _frame_states(rows)
        times_s, in_play = frames["time_s"].to_numpy(), frames["in_play"].to_numpy()
        rows = rows.filter(pl.col("who") != NOBODY)
        frame, xyz = times_s.searchsorted(rows["time_s"].to_numpy()), rows.select("x", "y", "z").to_numpy(order="c")
        seen = clean(rows["who"].to_numpy(), frame, xyz, self._tracking.pitch, self._left_out)
        is_ball = seen.who == len(self._team_of)
        ball = np.full((len(times_s), 3), np.nan, np.float32)
        ball[seen.frame[is_ball]] = seen.xyz[is_ball]
        players = without_frozen(seen[~is_ball], times_s, self._ever_moves, self._team_of, self._left_out)
        positions = self._in_slots(players, len(times_s))
        if self.has_events:
            touchers = np.array([self._index.get(id_, NOBODY) for id_ in frames["toucher"]])
            touches = touches_from(times_s, touchers, self._team_of)
        else:
            touches = find_touches(times_s, ball, in_play, positions, self._team_of)
        if self.names_owner:
            owner = np.where(in_play, frames["owner"].to_numpy(), NOBODY).astype(np.int8)
        else:
            owner = infer_owner(times_s, in_play, touches)
        if not self.has_events:
            touches = touches_in_possession(touches, owner)
        in_view = (positions.who != NOBODY).sum(axis=2, dtype=np.uint8)
        period = Period(number, times_s, ball, owner, in_view, find_passes(ball, owner, in_play, touches))
        stated = int(np.sign(frames["direction"].fill_null(0).to_numpy().sum(dtype=int)))
        direction, basis = find_direction(positions.xy[..., 0], ball[:, 0], owner, stated)
        return _AssembledPeriod(period, positions, direction, basis)

    def _in_slots(self, players: Sightings, frames: int) -> Positions:
        side = players.frame * 2 + self._team_of[players.who]
        counts, order = np.bincount(side, minlength=1), np.argsort(side, kind="stable")
        if counts.max() > MAX_PLAYERS:
            cause = f"{counts.max()} players of one team in a frame; the limit is {MAX_PLAYERS}"
            raise SidelineError(f"{self._tracking.name} has {cause}")
        slots, side = max(int(counts.max()), 1), side[order]
        slot = np.arange(len(side)) - (np.cumsum(counts) - counts)[side]
        who, xy = np.full((frames * 2, slots), NOBODY, np.int32), np.full((frames * 2, slots, 2), np.nan, np.float32)
        who[side, slot], xy[side, slot] = players.who[order], players.xyz[order, :2]
        return Positions(who.reshape(frames, 2, slots), xy.reshape(frames, 2, slots, 2))


def _frame_states(rows: pl.DataFrame) -> pl.DataFrame:
    """Return one row for each frame. Any of its rows may state these; if they name both teams, neither has the ball."""
    owner = pl.col("owner")
    return (
        rows.group_by("time_s")
        .agg(
            pl.col("in_play").all(),
            pl.when(owner.min() == owner.max()).then(owner.min()).otherwise(NOBODY).alias("owner"),
            pl.col("direction").max(),
            pl.col("toucher").drop_nulls().first(),
        )
        .sort("time_s")
    )


def _rate_hz(times_s: list[np.ndarray]) -> float:
    """Work it out from the mean of the ordinary steps, since single steps are rounded."""
    steps = np.concatenate([np.diff(times) for times in times_s])
    return round(float(1 / steps[steps < _GAP_FROM_STEPS * np.median(steps)].mean()), 3) if len(steps) else 1.0


def _quality(period: Period, rate_hz: float, direction: int, basis: str) -> PeriodQuality:
    ball_seen = ~np.isnan(period.ball[:, 0])
    steps = np.diff(period.times_s[ball_seen | period.in_view.any(axis=1)])
    players = period.in_view.sum(axis=1)
    gaps = steps[steps > _GAP_FROM_STEPS / rate_hz] - 1 / rate_hz
    return PeriodQuality(
        number=period.number,
        duration_s=float(period.times_s[-1] - period.times_s[0]),
        direction=direction,
        direction_basis=basis,
        players_in_view=float(np.median(players[players > 0])) if players.any() else 0,
        ball_seen=float(ball_seen.mean()),
        gaps=len(gaps),
        gaps_s=float(gaps.sum()),
    )
