"""The window imports videos and label sheets here, and relinks them."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from app.actions import Handlers
from app.dialogs.files import files_to_open, folder_to_open
from app.dialogs.form import FormDialog
from app.dialogs.importing import ask_clip_choices
from app.dialogs.messages import tell_problems
from app.exchange.export_dialog import keep_template, template_field
from app.operations import videos
from app.workspace import Shell
from pipeline.exchange import LABEL_SUFFIXES
from pipeline.importing.finding import VIDEO_SUFFIXES
from pipeline.importing.videos import ClipImport
from pipeline.sheets.label_sheet import sheets_in

_VIDEOS = f"Videos (*{' *'.join(sorted(VIDEO_SUFFIXES))})"
_LABELS = f"Labels (*{' *'.join(LABEL_SUFFIXES)})"


class CatchFiles:
    """These are the File menu's commands on videos and label sheets."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._window, self._project = shell.window, shell.document.project

    def handlers(self) -> Handlers:
        return {
            "import_clips": lambda: self.import_paths(files_to_open(self._window, "Import videos", _VIDEOS)),
            "import_folder": self._ask_folder,
            "import_labels": self._ask_sheet,
            "import_paper": self._ask_paper_set,
            "relink": self._ask_relink,
        }

    def _ask_folder(self) -> None:
        if path := folder_to_open(self._window, "Import a folder"):
            self.import_paths([path])

    def _ask_sheet(self) -> None:
        self.import_sheets(files_to_open(self._window, "Import labels", _LABELS))

    def _ask_relink(self) -> None:
        if path := folder_to_open(self._window, "Where is the media now?"):
            self.relink(path)

    def import_paths(self, paths: Sequence[Path]) -> None:
        """Import videos, folders and label sheets, in any mix."""
        sheets = [path for path in paths if path.suffix.lower() in LABEL_SUFFIXES and path.is_file()]
        media = [path for path in paths if path not in sheets]
        if not media:
            self.import_sheets(sheets)
            return
        offered = sheets or [sheet for path in media if path.is_dir() for sheet in sheets_in(path)]
        if choices := ask_clip_choices(self._window, media, offered):
            work = videos.import_videos(self._shell.editor, media, choices.link, choices.picture_rate)
            self._shell.start(work, partial(self._videos_imported, choices.sheet, ""))

    def _videos_imported(self, labels: Path | None, template: str, report: ClipImport) -> None:
        self._shell.report(str(report), [*report.problems, *report.notes])
        if report.added and len(self._project.recordings.by_id) > 1:
            tell_repeats = partial(tell_problems, self._window, "Some footage is in the project twice")
            self._shell.start(videos.look_for_repeats(self._shell.editor, report.added), tell_repeats, expendable=True)
        if labels:
            self.import_sheets([labels], report.recordings, template)

    def import_sheets(
        self, paths: Sequence[Path], imported: Mapping[Path, str] | None = None, template: str = ""
    ) -> None:
        from app.exchange.labels_in import import_labels

        import_labels(self._shell, paths, imported or {}, template)

    def _ask_paper_set(self) -> None:
        advice = "Each video, with the WAV file of the same name, is one attempt. Its name holds its labels."
        dialog = FormDialog(self._window, "Import the catch paper's data set", advice, "Choose the folder…")
        dialog.setMinimumWidth(560)
        dialog.add("File names", field := template_field(self._project))
        if dialog.exec() and (folder := folder_to_open(self._window, "Import a data set")):
            imported = partial(self._videos_imported, folder, keep_template(self._project, field))
            self._shell.start(videos.import_videos(self._shell.editor, [folder]), imported)

    def relink(self, folder: Path) -> None:
        work = videos.relink(self._shell.editor, folder)
        self._shell.start(work, lambda found: self._shell.report(str(found), found.problems))
