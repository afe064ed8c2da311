"""These operations file what the rig records, and what the operator and the model say of it."""

from app.operations.editor import Changed, Editor
from pipeline.catch.attempts import Change
from pipeline.labelling.suggesting import JudgedTake
from pipeline.rig.takes import Take
from pipeline.rig.throw_log import ThrowEdit, ThrowLog


def file_take(editor: Editor, take: Take) -> None:
    """This cannot be undone, since Ctrl+Z must never lose a throw."""
    attempts = editor.project.attempts.by_id
    is_new = take.attempt.id not in attempts
    take.store(editor.project, editor.author)
    filed = attempts.get(take.attempt.id)
    editor.announce(Changed(recordings=True, attempts=[Change(None, filed)] if is_new and filed else []))


def file_verdict(editor: Editor, log: ThrowLog, attempt_id: str, judged: JudgedTake) -> None:
    """Store a take's suggested key frame and its prediction. A label that came first now confirms that key frame."""
    judged.store(editor.project, attempt_id)
    confirmed = log.confirm_key_frame(attempt_id, editor.author)
    editor.announce(Changed(attempts=confirmed, suggestions=[attempt_id]))


def label_throw(editor: Editor, edit: ThrowEdit) -> None:
    """Label a throw, whether or not its take has been filed yet."""

    def changed(changes: list[Change]) -> Changed:
        return Changed(attempts=changes, throws=True, attempt_to_show=edit.throw_id)

    if edit.changes_anything:
        editor.do(edit.action, lambda: changed(edit.store()), lambda: changed(edit.unstore()))
