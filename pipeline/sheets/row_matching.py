"""This module decides which of a recording's attempts each row of a sheet is about."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.catch.attempts import Attempt
from pipeline.catch.pairing import pair_nearest
from pipeline.sheets.label_sheet import Label

SAME_ATTEMPT_WITHIN_S = 0.1


@dataclass(frozen=True, eq=False, slots=True)
class PlacedRow:
    """This is a row whose recording and key frame have been found."""

    label: Label
    values: dict[str, Any]
    """These are the fields of an attempt that it fills."""
    signature: str
    """This is a digest of what it says, which the attempt keeps as its `sheet_row`."""
    attempt_id: str | None


class RowMatcher:
    """The matcher pairs rows with attempts one to one. Deleted attempts take part, so that they stay deleted."""

    def __init__(
        self, present: Iterable[Attempt], deleted: Iterable[Attempt], time_s: Callable[[Attempt], float | None]
    ) -> None:
        """`time_s` gives the time of an attempt's key frame, marked or suggested."""
        self._present = {attempt.id: attempt for attempt in present}
        self._deleted = {attempt.id: attempt for attempt in deleted}
        self._time_s = time_s
        self._waiting: dict[PlacedRow, None] = {}
        self._paired: dict[PlacedRow, Attempt] = {}

    def match(self, rows: Sequence[PlacedRow]) -> dict[PlacedRow, Attempt]:
        """Go from the surest sign to the weakest. An attempt that an earlier call paired is not offered again."""
        self._waiting, self._paired = dict.fromkeys(rows), {}
        for free in (self._present, self._deleted):
            self._pair_equal(rows, free, free.values(), lambda row: row.attempt_id, lambda attempt: attempt.id)
        for free in (self._present, self._deleted):
            self._pair_equal(rows, free, free.values(), lambda row: row.signature, lambda attempt: attempt.sheet_row)
        # A rejected suggestion was never a label, so it must not keep a person's label out.
        self._pair_in_time(self._present, self._time_s)
        self._pair_in_time(self._deleted, lambda attempt: attempt.key_time_s)
        self._pair_untimed([row for row in self._waiting if "key_time_s" not in row.values])
        return self._paired

    def _pair_in_time(self, free: dict[str, Attempt], time_s: Callable[[Attempt], float | None]) -> None:
        if not (free and self._waiting):
            return
        theirs_s = {row: row.values["key_time_s"] for row in self._waiting if "key_time_s" in row.values}
        ours_s = {id_: at_s for id_, attempt in free.items() if (at_s := time_s(attempt)) is not None}
        for row, attempt_id in pair_nearest(theirs_s, ours_s, SAME_ATTEMPT_WITHIN_S).items():
            self._pair(row, free.pop(attempt_id))

    def _pair_untimed(self, rows: list[PlacedRow]) -> None:
        """A row takes an attempt that already says the same, else one of its athlete, else the next in order."""
        by_fields: dict[tuple[str, ...], list[PlacedRow]] = defaultdict(list)
        for row in rows:
            by_fields[tuple(row.values)].append(row)
        for fields in sorted(by_fields, key=len, reverse=True):
            self._pair_untimed_on(fields, by_fields[fields], self._present)
            self._pair_untimed_on(fields, by_fields[fields], self._deleted)
        self._pair_untimed_on(("athlete",), [row for row in rows if "athlete" in row.values], self._present)
        self._pair_untimed_on((), rows, self._present)

    def _pair_untimed_on(self, fields: tuple[str, ...], rows: list[PlacedRow], free: dict[str, Attempt]) -> None:
        self._pair_equal(
            rows,
            free,
            (attempt for attempt in free.values() if self._time_s(attempt) is None),
            lambda row: tuple(row.values[name] for name in fields),
            lambda attempt: tuple(getattr(attempt, name) for name in fields),
        )

    def _pair_equal(
        self,
        rows: Sequence[PlacedRow],
        free: dict[str, Attempt],
        offered: Iterable[Attempt],
        row_key: Callable[[PlacedRow], Hashable],
        attempt_key: Callable[[Attempt], Hashable],
    ) -> None:
        """Pair each waiting row with the first offered attempt that has its key, and take that out of `free`."""
        if not (rows and free and self._waiting):
            return
        by_key: dict[Hashable, deque[Attempt]] = defaultdict(deque)
        for attempt in offered:
            by_key[attempt_key(attempt)].append(attempt)
        for row in rows:
            if row in self._waiting and (candidates := by_key.get(row_key(row))):
                self._pair(row, free.pop(candidates.popleft().id))

    def _pair(self, row: PlacedRow, attempt: Attempt) -> None:
        self._paired[row] = attempt
        del self._waiting[row]
