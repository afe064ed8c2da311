"""This module restores from the bin.

A recording that has come in again meanwhile has its old labels merged into its new ones.
"""

from collections.abc import Sequence

from pipeline.store.bin import take_out_of_bin
from pipeline.store.history import Lineage, new_revision
from pipeline.store.own_files import delete_own_files
from pipeline.store.project import Project
from pipeline.team.merging import plan_merge


def undelete(project: Project, ids: Sequence[str], author: str) -> int:
    """Return how many old labels conflict with newer ones, and wait to be settled."""
    with project.database.transaction():
        duplicates = take_out_of_bin(project, ids, author)
        revisions = {attempt.id: new_revision() for attempt in duplicates.attempts}
        # Like settlements, they are no second annotator's work, and do not count in the agreement.
        lineage = Lineage(current=revisions, settlements=set(revisions.values()))
        merge = plan_merge(project, duplicates.attempts, lineage, project.recordings.by_id)
        merge.store(project, author)
    delete_own_files(project.root, duplicates.files)
    return merge.conflicts
