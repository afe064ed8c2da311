"""Options describe a model's settings once, for the window's form and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline.errors import SidelineError

Value = str | int
Settings = Mapping[str, Value]


@dataclass(frozen=True)
class Option:
    """An option is one setting of a model, with its default and its choices."""

    name: str
    label: str
    default: Value
    choices: Sequence[Value]
    """A whole number has a `range` as its choices."""
    help: str = ""

    def parse(self, given: object) -> Value:
        text = str(given).strip().casefold()
        value = int(text) if text.isdecimal() else text
        if value not in self.choices:
            choices = self.choices
            allowed = f"{choices[0]} to {choices[-1]}" if isinstance(choices, range) else ", ".join(map(str, choices))
            raise SidelineError(f"{self.name} cannot be {given}; it takes {allowed}")
        return value


def complete(options: Sequence[Option], given: Mapping[str, object]) -> dict[str, Value]:
    """Return `given`, checked, with defaults for the rest."""
    names = [option.name for option in options]
    if unknown := [name for name in given if name not in names]:
        raise SidelineError(f"This model has no setting {unknown[0]}; it has {', '.join(names)}")
    return {option.name: option.parse(given.get(option.name, option.default)) for option in options}
