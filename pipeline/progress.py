"""Long work tells its caller where it stands through a `Progress`."""

from collections.abc import Iterator, Sequence


class Progress:
    """A plain progress reports to nobody. Jobs and the command line pass subclasses."""

    def report(self, fraction: float, text: str) -> None:
        """Say how much of the work is done, from 0 to 1, and what is happening."""

    def deliver(self, value: object) -> None:
        """Hand over a part of the result before the work ends."""

    @property
    def stop_requested(self) -> bool:
        """Return whether the user asked to finish with what there is."""
        return False

    def part(self, start: float, end: float) -> "Progress":
        """Return a progress whose 0 to 1 spans `start` to `end` of this one."""
        return _Part(self, start, end)

    def over[T](self, items: Sequence[T], text: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(done / len(items), f"{text} {done + 1} of {len(items)}")
            yield item


class _Part(Progress):
    def __init__(self, whole: Progress, start: float, end: float) -> None:
        self._whole, self._start, self._end = whole, start, end

    def report(self, fraction: float, text: str) -> None:
        self._whole.report(self._start + fraction * (self._end - self._start), text)

    def deliver(self, value: object) -> None:
        self._whole.deliver(value)

    @property
    def stop_requested(self) -> bool:
        return self._whole.stop_requested
