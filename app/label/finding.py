"""Label asks for suggestions here, narrows them by strength or by area, and has them improved as it is used."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer

from app.actions import Handlers
from app.label.attempt_list import AttemptList
from app.label.dialogs import ask_least_strength, ask_whether_all
from app.operations.labelling import edit_attempts
from app.operations.suggestions import mark_receiver_areas
from app.train.model_jobs import ModelJobs
from app.workspace import Shell
from pipeline.catch.attempts import Change
from pipeline.labelling.edits import cuttable
from pipeline.labelling.searching import Request, can_learn_more
from pipeline.media.overlays import Region
from pipeline.store.searches import Searched, Sought
from pipeline.texts import counted


class Finding(QObject):
    """Finding works on the selected rows if there are several, and otherwise on all that are listed."""

    def __init__(self, shell: Shell, model_jobs: ModelJobs, attempts: AttemptList, parent: QObject) -> None:
        super().__init__(parent)
        self._shell, self._project, self._jobs, self._list = shell, shell.document.project, model_jobs, attempts
        self._improved_on: set[Searched | None] = set()
        """Each of these searches has been followed by another. One that the user cancels does not start again."""
        shell.document.attempts_changed.connect(self._improve_soon)
        shell.document.areas_changed.connect(self._search_areas)

    def handlers(self) -> Handlers:
        return {
            "suggest": partial(self._suggest, Sought.THROW),
            "suggest_contacts": partial(self._suggest, Sought.CONTACT),
            "suggest_again": lambda: self._jobs.suggest(Request(self._selected_recordings(), again=True)),
            "cut_suggestions": self._cut,
            "clear_area": self._clear_areas,
        }

    def _rows(self) -> list[str]:
        rows = self._list.rows
        return rows.selected if len(rows.selected) > 1 else rows.keys

    def _recordings_of(self, keys: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(map(self._list.recording_of, keys)))

    def _selected_recordings(self) -> list[str]:
        return self._recordings_of(self._list.rows.selected)

    def _suggest(self, sought: Sought) -> None:
        self._jobs.suggest(Request(self._recordings_of(self._rows()), sought))

    def _cut(self) -> None:
        by_id = self._project.attempts.by_id
        strengths = cuttable(self._project, [by_id[key] for key in self._rows() if key in by_id])
        if not strengths:
            self._shell.say(f"There is no suggested throw here. {self._shell.actions.key_text('suggest')} finds them.")
            return
        where = "selected" if len(self._list.rows.selected) > 1 else "listed"
        if (least := ask_least_strength(self._shell.window, list(strengths.values()), where)) is None:
            return
        # A search may have gone on while the user chose.
        strengths = cuttable(self._project, [by_id[id_] for id_ in strengths if id_ in by_id])
        changes = [Change(by_id[id_], None) for id_, strength in strengths.items() if strength < least]
        text = f"Reject {counted(len(changes), 'weak suggestion')}"
        edit_attempts(self._shell.editor, changes, text)
        rejected = counted(len(changes), "weak suggestion")
        self._shell.say(f"{rejected} rejected. {self._shell.actions.key_text('undo')} undoes it.")

    def mark_area(self, recording_id: str, region: Region) -> None:
        """Give the area to that recording and, if the user wants, to all that are selected."""
        ids = list(dict.fromkeys([recording_id, *self._selected_recordings()]))
        if len(ids) > 1:
            if (for_all := ask_whether_all(self._shell.window, len(ids))) is None:
                return
            ids = ids if for_all else [recording_id]
        mark_receiver_areas(self._shell.editor, ids, region)
        self._shell.say(f"The receiver's area is marked in {counted(len(ids), 'recording')}. Searching again…")

    def _clear_areas(self) -> None:
        if ids := [id_ for id_ in self._selected_recordings() if self._project.receiver_areas.of(id_)]:
            mark_receiver_areas(self._shell.editor, ids, None)
        else:
            self._shell.say("No receiver's area is marked here.")

    def _search_areas(self, recording_ids: list[str]) -> None:
        self._jobs.suggest(Request(recording_ids))

    def _improve_soon(self, changes: Sequence[Change]) -> None:
        """The list has to take in the changes first."""
        if len(changes) == 1 and (after := changes[0].after) and after.key_frame is not None:
            QTimer.singleShot(0, self, partial(self._improve, after.recording))

    def _improve(self, recording_id: str) -> None:
        last = self._project.searches.by_recording.get(recording_id)
        attempts = self._list.attempts_of(recording_id)
        if last not in self._improved_on and can_learn_more(self._project, recording_id, attempts):
            self._improved_on.add(last)
            self._jobs.improve_suggestions(recording_id, spared=lambda: self._list.rows.selected)
