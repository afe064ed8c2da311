"""Importing videos and label sheets in the window, and relinking them."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from app.actions import Handlers
from app.dialogs.files import file_to_save, files_to_open, folder_to_open
from app.dialogs.form import FormDialog
from app.dialogs.importing import ask_clip_choices
from app.dialogs.messages import tell_problems
from app.exchange.sharing import keep_template, template_field
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.workspace import Shell
from pipeline.catch.clip_import import ClipImport, import_clips
from pipeline.catch.clips import Clip
from pipeline.catch.finding import VIDEO_SUFFIXES
from pipeline.catch.label_sheet import sheets_in
from pipeline.catch.relink import Relinking, find_missing
from pipeline.exchange import LABEL_SUFFIXES
from pipeline.exchange.writing import export_labels
from pipeline.footage.copies import repeated_footage

_VIDEOS = f"Videos (*{' *'.join(sorted(VIDEO_SUFFIXES))})"
_LABELS = f"Labels (*{' *'.join(LABEL_SUFFIXES)})"
_SHEETS = "Label sheets (*.csv *.tsv *.xlsx)"


class CatchFiles:
    """The File menu's commands on videos and label sheets."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._window, self._document, self._project = shell.window, shell.document, shell.document.project

    def handlers(self) -> Handlers:
        return {
            "import_clips": lambda: self.import_paths(files_to_open(self._window, "Import videos", _VIDEOS)),
            "import_folder": self._ask_folder,
            "import_labels": self._ask_sheet,
            "import_paper": self._ask_paper_set,
            "relink": self._ask_relink,
            "export_labels": self._export,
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
        """Videos, folders and label sheets, in any mix."""
        sheets = [path for path in paths if path.suffix.lower() in LABEL_SUFFIXES and path.is_file()]
        media = [path for path in paths if path not in sheets]
        if not media:
            self.import_sheets(sheets)
            return
        offered = sheets or [sheet for path in media if path.is_dir() for sheet in sheets_in(path)]
        if choices := ask_clip_choices(self._window, media, offered):
            process = JobProcess(import_clips, self._project.root, media, choices.link, choices.picture_rate)
            finish = partial(self._clips_imported, choices.sheet)
            self._shell.jobs.add(Job("Import", Lane.FILES, process, finish, self._store_clip))

    def _store_clip(self, clip: Clip) -> None:
        clip.store(self._project)
        self._document.recordings_changed.emit()

    def _clips_imported(self, sheet: Path | None, report: ClipImport) -> None:
        self._report_import(report)
        if sheet:
            self.import_sheets([sheet], report.recordings)

    def import_sheets(
        self, paths: Sequence[Path], imported: Mapping[Path, str] | None = None, template: str = ""
    ) -> None:
        from app.exchange.labels_in import import_labels

        import_labels(self._shell, paths, imported or {}, template)

    def _ask_paper_set(self) -> None:
        advice = "Each video, with the WAV file of the same name, is one attempt. Its name holds its labels."
        dialog = FormDialog(self._window, "Import the catch paper's data set", advice, "Choose the folder…")
        dialog.setMinimumWidth(560)
        dialog.add("File names", field := template_field(self._shell))
        if dialog.exec() and (folder := folder_to_open(self._window, "Import a data set")):
            template = keep_template(self._shell, field)

            def finish(report: ClipImport) -> None:
                self._report_import(report)
                self.import_sheets([folder], report.recordings, template)

            process = JobProcess(import_clips, self._project.root, [folder], False, None)
            self._shell.jobs.add(Job("Import", Lane.FILES, process, finish, self._store_clip))

    def relink(self, folder: Path) -> None:
        def finish(result: Relinking) -> None:
            result.store(self._project)
            self._document.recordings_changed.emit()
            self._report(str(result), result.problems)

        self._shell.jobs.add(Job("Relink", Lane.FILES, JobProcess(find_missing, self._project.root, folder), finish))

    def _export(self) -> None:
        if path := file_to_save(self._window, "Export labels", "labels.csv", _SHEETS):
            self._shell.export(path, JobProcess(export_labels, self._project.root, path))

    def _report_import(self, report: ClipImport) -> None:
        self._report(str(report), [*report.problems, *report.notes])
        if report.added and len(self._project.recordings.by_id) > 1:
            process = JobProcess(repeated_footage, self._project.root, set(report.added))
            tell_repeats = partial(tell_problems, self._window, "Some footage is in the project twice")
            self._shell.jobs.add(Job("Look for repeated footage", Lane.CHECKS, process, tell_repeats, expendable=True))

    def _report(self, summary: str, problems: Sequence[str]) -> None:
        self._shell.say(summary)
        tell_problems(self._window, summary, problems)
