"""This operation fills a project with examples."""

from functools import partial

from app.operations.editor import Editor
from app.operations.matches import file_match
from app.operations.recording import file_take
from app.operations.work import Work, as_it_is
from pipeline import demo
from pipeline.importing.matches import ImportedMatch
from pipeline.rig.takes import Take


def make_demo(editor: Editor) -> Work[None]:
    """Each match and take is stored as soon as it is ready."""

    def take(part: Take | ImportedMatch) -> None:
        if isinstance(part, Take):
            file_take(editor, part)
        else:
            file_match(editor, part)

    return Work("Make the demo", partial(demo.make_demo, editor.project.root), as_it_is, take_part=take)
