"""The questions that an import of videos raises."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.dialogs.form import FormDialog
from widgets.parts import combo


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
