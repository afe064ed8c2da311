"""Importing, downloading and exporting matches in the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QLineEdit

from app.actions import Handlers
from app.dialogs.files import file_to_open, file_to_save, files_to_open
from app.dialogs.messages import tell, tell_problems
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.keymap import COMMANDS
from app.workspace import Shell
from pipeline.exchange.written import Written
from pipeline.soccer.importing import ImportedMatch, are_several_matches, import_match, import_matches
from pipeline.soccer.table_units import TableUnits
from pipeline.texts import counted
from widgets.saving_field import SavingField

_TABLES = "Tracking tables (*.csv *.tsv *.gz *.parquet)"
_TRACKING = (
    "Tracking files (*.csv *.tsv *.gz *.bz2 *.parquet *.xml *.json *.jsonl *.dat *.txt *.2d *.ant *.ball *.centroids)"
)


class MatchFiles(QObject):
    """Runs those jobs, and stores the matches that they bring."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.document)
        self._shell, self._window, self._project = shell, shell.window, shell.document.project
        self._user_went_on = False
        for name in COMMANDS.keys() - self.handlers().keys():
            shell.actions[name].triggered.connect(self._note_command)

    def handlers(self) -> Handlers:
        return {
            "import_match": lambda: self.import_paths(files_to_open(self._window, "The files of one match", _TRACKING)),
            "import_table": self._ask_table,
            "open_matches": self._ask_open_matches,
            "export_metrics": self._export_metrics,
            "export_rhythms": self._export_rhythms,
        }

    def _note_command(self) -> None:
        self._user_went_on = True

    def import_paths(self, paths: Sequence[Path], units: TableUnits | None = None) -> None:
        self._user_went_on = False
        if are_several_matches(paths):
            process = JobProcess(import_matches, self._project.root, list(paths), TableUnits())
            finish = partial(tell_problems, self._window, "Some matches could not be read")
            self._shell.jobs.add(Job("Import matches", Lane.FILES, process, finish, self._store))
        elif paths:
            self._start("Import a match", import_match, list(paths), units or TableUnits(), "")

    def _ask_table(self) -> None:
        from app.replay.dialogs import ask_table_units

        if (path := file_to_open(self._window, "Import a table", _TABLES)) and (units := ask_table_units(self._window)):
            self.import_paths([path], units)

    def _ask_open_matches(self) -> None:
        from app.replay.dialogs import ask_open_matches
        from pipeline.soccer.open_matches import get_open_match

        for match in ask_open_matches(self._window):
            self._user_went_on = False
            self._start(f"Get {match.title}", get_open_match, match)

    def _start(self, title: str, task: Callable[..., ImportedMatch], *arguments: object) -> None:
        self._shell.jobs.add(Job(title, Lane.FILES, JobProcess(task, self._project.root, *arguments), self._store))

    def _store(self, imported: ImportedMatch) -> None:
        document, focus = self._shell.document, QApplication.focusWidget()
        if isinstance(focus, SavingField):
            focus.flush()  # so that a new version inherits the words just typed
        arrival = imported.add_to(self._project, document.preferences.author)
        if arrival.replaced:
            document.undo_stack.clear()  # its steps may be of the version that is now in the bin
        document.matches_changed.emit()
        # Someone who has gone on working must not have another match put under their next key.
        if not (self._user_went_on or isinstance(focus, QLineEdit)):
            document.reveal_possessions.emit([f"{arrival.match.id}-"], "")
        key, notes = self._shell.actions.key_text("match_quality"), len(imported.facts.notes)
        remarks = f" and {counted(notes, 'note')} from the import" if notes else ""
        self._shell.say(f"{arrival.match.name} is imported. {key or 'The Soccer menu'} shows its quality{remarks}.")
        if arrival.news:
            tell(self._window, "\n\n".join([f"{imported.facts.name} is imported.", *arrival.news]), warning=False)

    def _export_metrics(self) -> None:
        from pipeline.soccer.exporting import export_metrics  # only now, since its libraries are slow to load

        self._export(export_metrics, "metrics", "metrics.csv", "CSV (*.csv)")

    def _export_rhythms(self) -> None:
        from pipeline.soccer.exporting import export_rhythms

        self._export(export_rhythms, "rhythms", "rhythms.h5", "HDF5 (*.h5)")

    def _export(self, task: Callable[..., Written], what: str, name: str, kinds: str) -> None:
        if path := file_to_save(self._window, f"Export the {what} of every match", name, kinds):
            self._shell.export(path, JobProcess(task, self._project.root, list(self._project.matches.by_id), path))
