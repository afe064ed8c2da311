"""A summary says in words what an operation of several steps did."""

from dataclasses import dataclass, field


@dataclass
class Summary:
    """The command line prints this, and Python returns it."""

    lines: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each line names a file or row that could not be used. The others were."""

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def extend(self, other: "Summary") -> None:
        self.lines += other.lines
        self.problems += [problem for problem in other.problems if problem not in self.problems]
