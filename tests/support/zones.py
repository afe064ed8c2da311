"""Projects and runs for the soccer models."""

from dataclasses import replace

import numpy as np

from models.catalogue import MODELS
from models.evaluation import Evaluation
from models.options import complete
from models.report import Report
from models.scores import balanced_fit
from models.training import train
from pipeline.progress import Progress


def prepared(project, model, **given):
    """Its settings and examples."""
    settings = complete(MODELS[model].options, given)
    return settings, MODELS[model].examples(project, settings)


def trained(project, model, **given):
    """The stored run and its report."""
    (result := train(project.root, model, given, Progress())).store(project)
    return result.run, Report.load(project.runs.folder(result.run.id))


def shuffled(examples, seed=0):
    labels = examples.labels.copy()
    labels[examples.labelled] = np.random.default_rng(seed).permutation(labels[examples.labelled])
    return replace(examples, labels=labels)


def played(project, model, settings, examples, progress=None):
    """The rounds of an evaluation that leaves nothing to resume from."""
    learner = MODELS[model].build(settings)
    evaluation = Evaluation(project, MODELS[model], learner, examples, learner.inputs(project, examples, Progress()))
    rounds = evaluation.run(progress or Progress())
    evaluation.forget()
    return rounds


def mean_accuracy(examples, rounds):
    return np.mean([balanced_fit(examples.labels[each.test], each.called.astype(float)).accuracy for each in rounds])
