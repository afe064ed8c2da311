"""This dialog asks the questions that an import of videos raises."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.dialogs.form import FormDialog
from pipeline.importing.finding import picture_folders_under
from widgets.fields import number_field
from widgets.parts import combo

_USUAL_RATE = 30


@dataclass(frozen=True)
class ClipChoices:
    """The choices say how the user wants some videos imported."""

    link: bool
    sheet: Path | None
    picture_rate: float | None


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
    rate = number_field("Frames a second", _USUAL_RATE, 1, 1000, "fps", 3)
    if has_pictures := any(picture_folders_under(path) for path in paths if path.is_dir()):
        dialog.add("The pictures were taken at", rate)
    if not dialog.exec():
        return None
    chosen_sheet = Path(sheet.currentData()) if sheet.currentData() else None
    return ClipChoices(link.currentData(), chosen_sheet, rate.value() if has_pictures else None)
