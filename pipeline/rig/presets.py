"""Presets are the passes that a project has saved."""

from collections.abc import Sequence
from dataclasses import asdict

from pipeline.catch.passes import DEFAULT_PRESETS, Pass
from pipeline.store.project import Project

_SETTING = "pass presets"


def presets(project: Project) -> list[Pass]:
    return [Pass(**values) for values in project.settings.get(_SETTING, [])] or list(DEFAULT_PRESETS)


def save_presets(project: Project, passes: Sequence[Pass]) -> None:
    project.settings.set(_SETTING, [asdict(each) for each in passes])
