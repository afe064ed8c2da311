"""This module stores the project's matches, the rules that divide them into possessions, and analysts' corrections."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from pipeline.errors import FileError, SidelineError
from pipeline.files import safe_name
from pipeline.media.index import FrameIndex, Source
from pipeline.soccer.ball_track import BallTrack, ball_track
from pipeline.soccer.match import Match
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.overlaps import Overlap, find_overlaps
from pipeline.soccer.possessions import (
    Possession,
    Protocol,
    RefusedCorrectionError,
    Rules,
    Span,
    find_possessions,
    match_of,
)
from pipeline.soccer.shared_play import Link, SharedPlay
from pipeline.store.database import Database
from pipeline.store.file_checks import sample_hash
from pipeline.store.link_cache import LinkCache
from pipeline.store.mirror import Mirror
from pipeline.store.settings import Settings
from pipeline.texts import folded, now_text

_CORRECTIONS = "SELECT span FROM corrections WHERE match = ?"
_FILES_KEPT = 16


def match_path(root: Path, match_id: str) -> Path:
    return root / "matches" / f"{safe_name(match_id)}.h5"


def unreadable_match(match: Match, error: FileError) -> str:
    """Name the match, since its file's name means nothing to the user."""
    return f"{match.name}: its file {error.cause}"


class Matches:
    """This store holds the matches.

    Their possessions are not stored, but found from each match's file and corrections.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings = Settings(database)
        self._root = database.path.parent
        self._mirror = Mirror(database, self._read)
        self.file = lru_cache(maxsize=_FILES_KEPT)(lambda match_id: MatchFile(match_path(self._root, match_id)))
        self._found: dict[str, dict[Rules, dict[str, Possession]]] = {}
        self._tracks: dict[str, list[BallTrack]] = {}
        self._shared_play = lru_cache(maxsize=2)(self._find_shared_play)
        database.on_reload(self._found.clear)

    @property
    def by_id(self) -> dict[str, Match]:
        """They come in the order of import."""
        return self._mirror.by_key

    def _read(self) -> dict[str, Match]:
        return {
            record["id"]: Match(
                id=record["id"],
                name=record["name"],
                simulated=bool(record["simulated"]),
                directions=_by_period(record["directions"]),
                video=record["video"],
                video_offsets_s=_by_period(record["video_offsets_s"]),
            )
            for record in self._database.records("SELECT * FROM matches ORDER BY rowid")
        }

    def forget_file(self, match_id: str) -> None:
        """Drop what was read from a match's file, which has been written again."""
        self.file.cache_clear()
        self._shared_play.cache_clear()
        self._tracks.pop(match_id, None)
        self._found.pop(match_id, None)

    def named(self, name: str) -> Match:
        for match in self.by_id.values():
            if folded(match.name) == folded(name):
                return match
        raise SidelineError(f"The project has no match named {name}")

    def put(self, match: Match) -> None:
        """Add it, or store its changes."""
        by_period = {"directions": json.dumps(match.directions), "video_offsets_s": json.dumps(match.video_offsets_s)}
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO matches (id, name, simulated, directions, video, video_offsets_s) "
                "VALUES (:id, :name, :simulated, :directions, :video, :video_offsets_s) "
                "ON CONFLICT (id) DO UPDATE SET name = :name, directions = :directions, video = :video, "
                "video_offsets_s = :video_offsets_s",
                asdict(match) | by_period,
            )
        self.by_id[match.id] = match
        self._found.pop(match.id, None)

    def shared_play(self, also: Sequence[str] = ()) -> SharedPlay:
        """Find it among the project's matches and those in `also`, which may be in the bin."""
        return self._shared_play(tuple(dict.fromkeys([*self.by_id, *also])))

    def _find_shared_play(self, match_ids: Sequence[str]) -> SharedPlay:
        if len(match_ids) < 2:
            return SharedPlay(match_ids, [])
        paths = {id_: match_path(self._root, id_) for id_ in match_ids}
        cache = LinkCache(self._root, list(paths.values()))
        if (links := cache.get()) is None:
            tracks = self._ball_tracks(match_ids)
            links = [Link.of(overlap) for overlap in find_overlaps(tracks, tracks)]
            # A file that is there but could not be read may be readable next time, and may then prove to be a copy.
            if all(id_ in self._tracks for id_, path in paths.items() if path.exists()):
                cache.put(links)
        return SharedPlay(match_ids, links)

    def overlaps(self, match_id: str) -> list[Overlap]:
        """Return where the project's other matches show the play of this one, of which only the file need be there."""
        theirs = self._ball_tracks([id_ for id_ in self.by_id if id_ != match_id])
        ours = self._ball_tracks([match_id]) if theirs else []
        clips = [track for track in theirs if track.is_short]  # these are found more surely from their own side
        found = [*(overlap.reversed() for overlap in find_overlaps(clips, ours)), *find_overlaps(ours, theirs)]
        return list({(overlap.ours, overlap.theirs): overlap for overlap in found}.values())

    def _ball_tracks(self, match_ids: Sequence[str]) -> list[BallTrack]:
        for id_ in (id_ for id_ in match_ids if id_ not in self._tracks):
            with suppress(FileError):  # whatever needs that match's play says what is wrong with its file
                file = self.file(id_)
                periods = (file.period(each.number) for each in file.facts.periods)
                self._tracks[id_] = [ball_track(id_, period, file.facts.ball_from_events) for period in periods]
        return [track for id_ in match_ids for track in self._tracks.get(id_, ())]

    def put_video_index(self, match_id: str, size_bytes: int, sample: str, index: FrameIndex) -> None:
        record = {"match": match_id, "size_bytes": size_bytes, "sample": sample, "arrays": index.to_bytes()}
        self._database.insert("video_indexes", [record])

    def copy_video_index(self, from_id: str, to_id: str) -> None:
        records = self._database.records("SELECT * FROM video_indexes WHERE match = ?", from_id)
        self._database.insert("video_indexes", [record | {"match": to_id} for record in records])

    def video(self, match: Match) -> Source:
        """Format 1 kept only the file's size, so such a video is taken to be right when it is first shown."""
        [(size_bytes, sample, arrays)] = self._database.rows(
            "SELECT size_bytes, sample, arrays FROM video_indexes WHERE match = ?", match.id
        )
        path = self._root / match.video
        with suppress(OSError):
            if path.stat().st_size == size_bytes and sample in ("", found := sample_hash(path)):
                index = FrameIndex.from_bytes(arrays)
                if not sample and self._database.writable:
                    self.put_video_index(match.id, size_bytes, found, index)
                return Source(path, index, None)
        raise FileError(path, "is missing or has changed; choose the match video again")

    @property
    def rules(self) -> Rules:
        values = self._settings.get("possession rules", {})
        return Rules(**values | {"protocol": Protocol(values.get("protocol", Protocol.PAPER))})

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._settings.set("possession rules", asdict(rules))

    def possessions(self, match_id: str, rules: Rules | None = None) -> dict[str, Possession]:
        """Return them by id, in order of time."""
        rules, found = rules or self.rules, self._found.setdefault(match_id, {})
        if rules not in found:
            listed = find_possessions(self.by_id[match_id], self.file(match_id), rules, self.corrections(match_id))
            found[rules] = {possession.id: possession for possession in listed}
        return found[rules]

    def readable(
        self, passed_over: list[str], rules: Rules | None = None, among: Iterable[Match] | None = None
    ) -> Iterator[tuple[Match, dict[str, Possession]]]:
        """Yield each match, or each of `among`, with its possessions.

        One whose file cannot be read gets a line in `passed_over` instead, so that it never stops work on the rest.
        """
        for match in self.by_id.values() if among is None else among:
            try:
                possessions = self.possessions(match.id, rules)
            except FileError as error:
                passed_over.append(unreadable_match(match, error))
            else:
                yield match, possessions

    def possession(self, id_: str, rules: Rules | None = None) -> Possession | None:
        match_id = match_of(id_)
        return self.possessions(match_id, rules).get(id_) if match_id in self.by_id else None

    def corrections(self, match_id: str) -> list[Span]:
        """Return them in order of time."""
        stored = (json.loads(text) for (text,) in self._database.rows(_CORRECTIONS, match_id))
        spans = (Span(**values | {"tags": tuple(values["tags"])}) for values in stored)
        return sorted(spans, key=lambda span: (span.period, span.first))

    def correct(self, span: Span, author: str) -> None:
        self.replace_corrections([], [span], author)

    def uncorrect(self, span: Span, author: str) -> None:
        self.replace_corrections([span], [], author)

    def replace_corrections(self, removed: Sequence[Span], added: Sequence[Span], author: str) -> None:
        """All of it is stored, or none. An added span takes the place of any with its id."""
        states: dict[str, str | None] = {span.id: None for span in removed}
        states |= {span.id: json.dumps(asdict(span)) for span in added}
        match_ids, now = {span.match for span in (*removed, *added)}, now_text()
        others = [span for id_ in match_ids for span in self.corrections(id_) if span.id not in states]
        _check_fit(added, others)
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM corrections WHERE id = ?", [(id_,) for id_ in states])
            self._database.insert("corrections", [{"id": s.id, "match": s.match, "span": states[s.id]} for s in added])
            history = [{"possession": id_, "at": now, "author": author, "span": state} for id_, state in states.items()]
            self._database.insert("correction_history", history)
        for match_id in match_ids:
            self._found.pop(match_id, None)


def _check_fit(added: Sequence[Span], others: Sequence[Span]) -> None:
    for span in added:
        if span.first > span.last:
            raise RefusedCorrectionError("A possession cannot end before it starts")
        if any(span.overlaps(other) for other in (*added, *others) if other.id != span.id):
            raise RefusedCorrectionError("That would overlap another corrected possession; shorten that one first")


def _by_period(text: str) -> dict:
    return {int(period): value for period, value in json.loads(text).items()}
