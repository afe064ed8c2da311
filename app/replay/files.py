"""Importing, downloading and exporting matches in the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from app.actions import Handlers
from app.dialogs.files import file_to_open, file_to_save, files_to_open
from app.dialogs.messages import tell_problems
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.workspace import Shell
from pipeline.soccer.importing import ImportedMatch, are_several_matches, import_match, import_matches
from pipeline.soccer.survey import Survey

_TABLES = "Tracking tables (*.csv *.tsv *.gz *.parquet)"
_TRACKING = "Tracking files (*.csv *.gz *.parquet *.xml *.json *.jsonl *.dat *.txt *.2d *.ant *.ball *.centroids)"


class MatchFiles:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._window, self._project = shell, shell.window, shell.document.project

    def handlers(self) -> Handlers:
        return {
            "import_match": lambda: self.import_paths(files_to_open(self._window, "The files of one match", _TRACKING)),
            "import_table": self._ask_table,
            "open_matches": self._ask_open_matches,
            "export_metrics": lambda: self._export("metrics", "metrics.csv", "CSV (*.csv)"),
            "export_rhythms": lambda: self._export("rhythms", "rhythms.h5", "HDF5 (*.h5)"),
        }

    def import_paths(self, paths: Sequence[Path], survey: Survey | None = None) -> None:
        if are_several_matches(paths):
            process = JobProcess(import_matches, self._project.root, list(paths), Survey())
            finish = partial(tell_problems, self._window, "Some matches could not be read")
            self._shell.jobs.add(Job("Import matches", Lane.FILES, process, finish, self._store))
        elif paths:
            self._start("Import a match", import_match, list(paths), survey or Survey(), "")

    def _ask_table(self) -> None:
        from app.replay.dialogs import ask_survey

        if (path := file_to_open(self._window, "Import a table", _TABLES)) and (survey := ask_survey(self._window)):
            self.import_paths([path], survey)

    def _ask_open_matches(self) -> None:
        from app.replay.dialogs import ask_open_matches
        from pipeline.soccer.open_matches import get_open_match

        for match in ask_open_matches(self._window):
            self._start(f"Get {match.title}", get_open_match, match)

    def _start(self, title: str, task: Callable[..., ImportedMatch], *arguments: object) -> None:
        self._shell.jobs.add(Job(title, Lane.FILES, JobProcess(task, self._project.root, *arguments), self._store))

    def _store(self, imported: ImportedMatch) -> None:
        match, document = imported.store(self._project), self._shell.document
        document.matches_changed.emit()
        document.reveal_possessions.emit([f"{match.id}-"], "")
        key, notes = self._shell.actions.key_text("match_quality"), len(imported.facts.notes)
        remarks = f" and {notes} note{'s' * (notes > 1)} from the import" * bool(notes)
        self._shell.say(f"{match.name} is imported. {key or 'The Soccer menu'} shows its quality{remarks}.")

    def _export(self, what: str, name: str, kinds: str) -> None:
        if path := file_to_save(self._window, f"Export the {what} of every match", name, kinds):
            task = f"pipeline.soccer.exporting:export_{what}"
            self._shell.export(path, JobProcess(task, self._project.root, list(self._project.matches.by_id), path))
