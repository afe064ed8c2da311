"""The File menu's commands import and download matches from here."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QLineEdit

from app.actions import Handlers
from app.dialogs.files import file_to_open, files_to_open
from app.dialogs.messages import tell, tell_problems
from app.keymap import COMMANDS
from app.operations import matches
from app.workspace import Shell
from pipeline.importing.match_arrival import Arrival
from pipeline.importing.matches import are_several_matches
from pipeline.soccer.table_units import TableUnits
from pipeline.texts import counted

_TABLES = "Tracking tables (*.csv *.tsv *.gz *.parquet)"
_TRACKING = (
    "Tracking files (*.csv *.tsv *.gz *.bz2 *.parquet *.xml *.json *.jsonl *.dat *.txt *.2d *.ant *.ball *.centroids)"
)


class MatchFiles(QObject):
    """Match files are imported or downloaded by jobs, which this starts before showing the matches that they bring."""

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
        }

    def _note_command(self) -> None:
        self._user_went_on = True

    def import_paths(self, paths: Sequence[Path], units: TableUnits | None = None) -> None:
        self._user_went_on = False
        editor = self._shell.editor
        if are_several_matches(paths):
            tell_failures = partial(tell_problems, self._window, "Some matches could not be read")
            self._shell.start(matches.import_matches(editor, paths, TableUnits(), self._show), tell_failures)
        elif paths:
            self._shell.start(matches.import_match(editor, paths, units or TableUnits()), self._show)

    def _ask_table(self) -> None:
        from app.replay.dialogs import ask_table_units

        if (path := file_to_open(self._window, "Import a table", _TABLES)) and (units := ask_table_units(self._window)):
            self.import_paths([path], units)

    def _ask_open_matches(self) -> None:
        from app.replay.dialogs import ask_open_matches

        for match in ask_open_matches(self._window):
            self._user_went_on = False
            self._shell.start(matches.download_match(self._shell.editor, match), self._show)

    def _show(self, arrival: Arrival) -> None:
        # Someone who has gone on working must not have another match put under their next key.
        if not (self._user_went_on or isinstance(QApplication.focusWidget(), QLineEdit)):
            self._shell.document.reveal_possessions.emit([f"{arrival.match.id}-"], "")
        facts = self._project.matches.file(arrival.match.id).facts
        where = self._shell.actions.key_text("match_quality") or "The Soccer menu"
        remarks = f" and {counted(len(facts.notes), 'note')} from the import" if facts.notes else ""
        self._shell.say(f"{arrival.match.name} is imported. {where} shows its quality{remarks}.")
        if arrival.news:
            tell(self._window, "\n\n".join([f"{facts.name} is imported.", *arrival.news]), warning=False)
