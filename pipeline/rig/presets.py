"""Presets are the passes that a project has saved."""

from collections.abc import Sequence
from dataclasses import asdict

from pipeline.catch.passes import DEFAULT_PRESETS, Pass
from pipeline.store.project import Project


def presets(project: Project) -> list[Pass]:
    return [Pass(**values) for values in project.settings.get("pass presets", [])] or list(DEFAULT_PRESETS)


def save_presets(project: Project, passes: Sequence[Pass]) -> None:
    project.settings.set("pass presets", [asdict(each) for each in passes])
