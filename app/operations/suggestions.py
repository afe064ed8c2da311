"""These operations find throws, and take a person's corrections of what was found."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from app.operations.editor import Changed, Editor
from app.operations.work import Work
from pipeline.labelling.searching import PassedOver, Request, search
from pipeline.labelling.suggesting import Suggested, Suggesting
from pipeline.store.project import Project
from pipeline.store.searches import Sought


def request_by_name(project: Project, names: Sequence[str], contacts: bool) -> Request:
    """Named recordings are searched afresh. Without names, all are searched that are due."""
    ids = [project.recordings.named(name).id for name in names] if names else None
    return Request(ids, Sought.CONTACT if contacts else Sought.THROW, again=bool(names))


def suggest(editor: Editor, request: Request, spared: Callable[[], Collection[str]] = tuple) -> Work[Suggesting]:
    """Find key frames. `spared` gives the attempts whose suggestions must not change at that moment."""
    report = Suggesting(request.sought)

    def take(suggested: Suggested) -> None:
        update = suggested.store(editor.project, spared())
        report.count(update)
        editor.announce(Changed(attempts=[*update.added, *update.removed], suggestions=update.attempts))

    def finish(passed_over: PassedOver) -> Suggesting:
        report.searched_before, report.problems = passed_over.searched_before, passed_over.problems
        return report

    return Work("Suggest", partial(search, editor.project.root, request), finish, take_part=take)
