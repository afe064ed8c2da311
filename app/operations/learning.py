"""These operations train models, predict with them and explain them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.operations import model_tasks, suggestions
from app.operations.editor import Changed, Editor
from app.operations.summary import Summary
from app.operations.work import Lane, Runner, Work, as_it_is
from pipeline.labelling.searching import Request
from pipeline.labelling.suggesting import model_for_suggestions
from pipeline.store.runs import Run
from pipeline.tasks import TASKS

if TYPE_CHECKING:  # the models' code would slow every start
    from models.catch.comparison import Comparison
    from models.explaining import RunExplanation
    from models.learner import Began, Epoch
    from models.prediction import Predicted
    from models.tasks import Explanation
    from models.training import Trained


def _stored[Learnt: (Trained, Predicted)](editor: Editor, learnt: Learnt) -> Learnt:
    learnt.store(editor.project)
    editor.announce(Changed(runs=True))
    return learnt


def train(
    editor: Editor, model: str, settings: Mapping[str, object], on_news: Callable[[Began | Epoch], object] = as_it_is
) -> Work[Trained]:
    """Score a model on held-out data, and then refit it. `on_news` gets the points of its learning curves."""
    task = partial(model_tasks.train, editor.project.root, model, dict(settings))
    return Work(
        f"Train {model}",
        task,
        lambda trained: _stored(editor, trained),
        take_part=on_news,
        lane=Lane.MODELS,
        can_stop_early=True,
    )


def predict(editor: Editor, run: Run) -> Work[Predicted]:
    task = partial(model_tasks.predict, editor.project.root, run)
    return Work("Predict", task, lambda predicted: _stored(editor, predicted), lane=Lane.MODELS)


def predict_with_file(editor: Editor, path: Path) -> Work[Predicted]:
    """The model file joins the project's runs, without scores."""
    task = partial(model_tasks.predict_with_file, editor.project.root, path)
    return Work("Predict", task, lambda predicted: _stored(editor, predicted), lane=Lane.MODELS)


def predict_suggestions(editor: Editor) -> Work[Predicted] | None:
    """Fill in the labels of the suggestions that wait, if there is a model for them."""
    run = model_for_suggestions(editor.project)
    return predict(editor, run) if run else None


def suggest_and_predict(editor: Editor, request: Request, run: Runner) -> Summary:
    found = run(suggestions.suggest(editor, request))
    summary = Summary([str(found)], found.problems)
    if work := predict_suggestions(editor):
        predicted = run(work)
        summary.extend(Summary([str(predicted)], list(predicted.problems)))
    return summary


def use_run(editor: Editor, run: Run) -> None:
    """Make it its sport's model in use, and show its predictions."""
    project = editor.project
    with project.database.transaction():
        project.runs.use(run)
        TASKS[run.sport].adopt(project, run)
    editor.announce(Changed(runs=True))


def compare(editor: Editor, tables: Sequence[int], settings: Mapping[str, object]) -> Work[Comparison]:
    """Run the catch paper's comparisons on the project's attempts."""

    def finish(comparison: Comparison) -> Comparison:
        editor.announce(Changed(runs=True))
        return comparison

    task = partial(model_tasks.compare, editor.project.root, tables, dict(settings))
    return Work("The paper's comparisons", task, finish, lane=Lane.MODELS)


def explain_run(root: Path, run: Run) -> Work[RunExplanation]:
    return Work(f"Explain {run.id}", partial(model_tasks.explain_run, root, run), as_it_is, lane=Lane.MODELS)


def explain_item(root: Path, run: Run, item: str) -> Work[Explanation]:
    return Work("Explain", partial(model_tasks.explain_item, root, run, item), as_it_is, lane=Lane.MODELS)


def find_similar_possessions(root: Path, possession_id: str) -> Work[list[str]]:
    return Work("Find similar possessions", partial(model_tasks.similar_possessions, root, possession_id), as_it_is)
