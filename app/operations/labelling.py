"""These operations change attempts: their labels, and the subclasses on offer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from app.operations.editor import Changed, Editor
from pipeline.catch.attempts import Change
from pipeline.store.history import EditKind


def edit_attempts(
    editor: Editor,
    changes: Sequence[Change],
    text: str,
    signed: bool = True,
    alongside: Callable[[EditKind], None] = lambda _: None,
) -> None:
    """Store the changes as one edit. If `signed`, they carry the user's name as their author.

    `alongside` stores whatever else belongs to the edit, or takes that back if it is told of an undo.
    """
    changes = [change for change in changes if change.before != change.after]
    if not changes:
        return
    if signed:
        author = editor.author
        changes = [Change(each.before, each.after and replace(each.after, author=author)) for each in changes]

    def store(changes: Sequence[Change], action: str, kind: EditKind) -> Changed:
        with editor.project.database.transaction():
            editor.project.attempts.apply(changes, action, editor.author, kind)
            alongside(kind)
        first = changes[0]
        return Changed(attempts=changes, attempt_to_show=first.after.id if first.after else first.attempt.recording)

    editor.do(
        text,
        store=lambda: store(changes, text, EditKind.EDIT),
        undo=lambda: store([change.reversed() for change in changes], f"Undo: {text}", EditKind.UNDO),
        redo=lambda: store(changes, f"Redo: {text}", EditKind.EDIT),
    )


def set_subclasses(editor: Editor, names: Sequence[str]) -> None:
    """Change which subclasses are on offer. Attempts keep any that are taken off."""

    def store(names: Sequence[str]) -> Changed:
        editor.project.attempts.subclasses = tuple(names)
        return Changed(subclasses=True)

    editor.do("Edit subclasses", partial(store, names), partial(store, editor.project.attempts.subclasses))
