"""The project's matches, the rules that divide them into possessions, and analysts' corrections."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property, lru_cache
from pathlib import Path

from pipeline.errors import FileError, SidelineError
from pipeline.files import safe_name
from pipeline.media.index import FrameIndex, Source
from pipeline.soccer.ball_track import BallTrack, ball_track
from pipeline.soccer.match import Match
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.overlaps import Overlap, find_overlaps
from pipeline.soccer.possessions import Possession, Protocol, Rules, Span, find_possessions, match_of
from pipeline.soccer.shared_play import SharedPlay
from pipeline.store.database import Database
from pipeline.store.settings import Settings
from pipeline.texts import folded, now_text


class RefusedCorrectionError(SidelineError):
    """A slip of the analyst's, as against a failure to store."""


def match_path(root: Path, match_id: str) -> Path:
    return root / "matches" / f"{safe_name(match_id)}.h5"


class Matches:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings = Settings(database)
        self._root = database.path.parent
        self.file = lru_cache(maxsize=16)(lambda match_id: MatchFile(match_path(self._root, match_id)))
        self._found: dict[str, dict[Rules, dict[str, Possession]]] = {}
        self._tracks: dict[str, list[BallTrack]] = {}
        self._shared_play = lru_cache(maxsize=2)(self._find_shared_play)

    @cached_property
    def by_id(self) -> dict[str, Match]:
        """In the order of import."""
        rows = self._database.rows("SELECT * FROM matches ORDER BY rowid")
        return {
            id_: Match(id_, name, bool(simulated), _by_period(directions), video, _by_period(offsets))
            for id_, name, simulated, directions, video, offsets in rows
        }

    def named(self, name: str) -> Match:
        for match in self.by_id.values():
            if folded(match.name) == folded(name):
                return match
        raise SidelineError(f"The project has no match named {name}")

    def put(self, match: Match) -> None:
        """Add it, or store its changes."""
        changeable = json.dumps(match.directions), match.video, json.dumps(match.video_offsets_s)
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name, "
                "directions = excluded.directions, video = excluded.video, video_offsets_s = excluded.video_offsets_s",
                (match.id, match.name, match.simulated, *changeable),
            )
        self.by_id[match.id] = match
        self._found.pop(match.id, None)

    def same_play(self) -> dict[str, str]:
        """Each match's id to an id that its copies share."""
        return self.shared_play().matches

    def shared_play(self, also: Sequence[str] = ()) -> SharedPlay:
        """Among the project's matches and those in `also`, which may be in the bin."""
        return self._shared_play(tuple(dict.fromkeys([*self.by_id, *also])))

    def _find_shared_play(self, match_ids: Sequence[str]) -> SharedPlay:
        tracks = self._ball_tracks(match_ids) if len(match_ids) > 1 else []
        return SharedPlay(match_ids, find_overlaps(tracks, tracks))

    def overlaps(self, match_id: str) -> list[Overlap]:
        """Where the project's other matches show the play of this one, of which only the file need be there."""
        others = [id_ for id_ in self.by_id if id_ != match_id]
        return list(find_overlaps(self._ball_tracks([match_id]), self._ball_tracks(others))) if others else []

    def _ball_tracks(self, match_ids: Sequence[str]) -> list[BallTrack]:
        for id_ in (id_ for id_ in match_ids if id_ not in self._tracks):
            with suppress(FileError):  # whatever needs that match's play says what is wrong with its file
                file = self.file(id_)
                periods = (file.period(each.number) for each in file.facts.periods)
                self._tracks[id_] = [ball_track(id_, period, file.facts.ball_from_events) for period in periods]
        return [track for id_ in match_ids for track in self._tracks.get(id_, ())]

    def put_video_index(self, match_id: str, size_bytes: int, index: FrameIndex) -> None:
        self._database.put("video_indexes", [(match_id, size_bytes, index.to_bytes())])

    def video(self, match: Match) -> Source:
        [(size_bytes, arrays)] = self._database.rows(
            "SELECT size_bytes, arrays FROM video_indexes WHERE match = ?", match.id
        )
        path = self._root / match.video
        if not path.is_file() or path.stat().st_size != size_bytes:
            raise FileError(path, "is missing or has changed; choose the match video again")
        return Source(path, FrameIndex.from_bytes(arrays), None)

    @property
    def rules(self) -> Rules:
        values = self._settings.get("possession rules", {})
        return Rules(**values | {"protocol": Protocol(values.get("protocol", Protocol.PAPER))})

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._settings.set("possession rules", asdict(rules))

    def possessions(self, match_id: str, rules: Rules | None = None) -> dict[str, Possession]:
        """By id, in order of time."""
        rules, found = rules or self.rules, self._found.setdefault(match_id, {})
        if rules not in found:
            match, file, spans = self.by_id[match_id], self.file(match_id), self._corrections(match_id)
            found[rules] = {
                possession.id: possession
                for number in match.directions
                for possession in find_possessions(
                    match, file.facts, file.period(number), rules, [span for span in spans if span.period == number]
                )
            }
        return found[rules]

    def possession(self, id_: str, rules: Rules | None = None) -> Possession | None:
        match_id = match_of(id_)
        return self.possessions(match_id, rules).get(id_) if match_id in self.by_id else None

    def _corrections(self, match_id: str) -> list[Span]:
        rows = self._database.rows("SELECT span FROM corrections WHERE match = ?", match_id)
        return [Span(**values | {"tags": tuple(values["tags"])}) for values in (json.loads(row[0]) for row in rows)]

    def correct(self, span: Span, author: str) -> None:
        if span.first > span.last:
            raise RefusedCorrectionError("A possession cannot end before it starts")
        for other in self._corrections(span.match):
            overlaps = other.period == span.period and other.first <= span.last and span.first <= other.last
            if overlaps and other.id != span.id:
                raise RefusedCorrectionError("That would overlap another corrected possession; shorten that one first")
        self._store(span, json.dumps(asdict(span)), author)

    def uncorrect(self, span: Span, author: str) -> None:
        self._store(span, None, author)

    def _store(self, span: Span, state: str | None, author: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM corrections WHERE id = ?", (span.id,))
            self._database.put("corrections", [(span.id, span.match, state)] if state else [])
            now = now_text()
            self._database.put("correction_history", [(span.id, now, author, state)])
        self._found.pop(span.match, None)


def _by_period(text: str) -> dict:
    return {int(period): value for period, value in json.loads(text).items()}
