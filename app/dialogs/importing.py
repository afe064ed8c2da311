"""The questions that an import of videos or labels raises."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.dialogs.form import FormDialog
from pipeline.catch.attempts import Outcome
from widgets.parts import combo

_MOST_WORDS = 12


@dataclass(frozen=True)
class ClipChoices:
    link: bool
    sheet: Path | None


def ask_clip_choices(parent: QWidget, paths: Sequence[Path], sheets: Sequence[Path]) -> ClipChoices | None:
    """`sheets` are the label sheets found with the videos, likeliest first."""
    what = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
    dialog = FormDialog(parent, "Import videos", f"Import {what} into this project.", "Import")
    link = combo(
        "Files", {"Copy into the project, so that it can be moved": False, "Leave where they are, and link": True}
    )
    dialog.add("Files", link)
    sheet = combo("Label sheet", {**{path.name: str(path) for path in sheets}, "None": ""})
    if sheets:
        dialog.add("Label sheet", sheet)
    if not dialog.exec():
        return None
    return ClipChoices(link.currentData(), Path(sheet.currentData()) if sheet.currentData() else None)


def ask_outcomes(parent: QWidget, sheet: Path, words: Sequence[str]) -> dict[str, str] | None:
    """What each of the sheet's unknown outcomes means."""
    advice = f"{sheet.name} has outcomes that Sideline does not know. Say what each means."
    dialog = FormDialog(parent, "Outcomes in the sheet", advice, "Import")
    meanings: dict[str, object] = {"Skip these rows": None, **{o.label: o.value for o in Outcome}, "Not labelled": ""}
    boxes = {word: combo(word, meanings) for word in words[:_MOST_WORDS]}
    for word, box in boxes.items():
        dialog.add(word[:40], box)
    if not dialog.exec():
        return None
    return {word: box.currentData() for word, box in boxes.items() if box.currentData() is not None}
