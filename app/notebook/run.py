"""This module offers a run as a notebook sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from app.notebook.connection import Connection, warn_of
from pipeline.progress import Progress
from pipeline.store import runs

if TYPE_CHECKING:  # the models' code is loaded by the first question that needs it
    import polars as pl


class Run:
    """This is one trained model of a project, with the data that it was scored on."""

    def __init__(self, connection: Connection, stored: runs.Run) -> None:
        self._connection, self._stored = connection, stored
        self.id = stored.id
        self.model = stored.model
        self.simulated = stored.simulated
        self.balanced_accuracy = stored.balanced_accuracy
        """It is measured on held-out data, and is None for a model that came from another project."""

    def __repr__(self) -> str:
        return f"<Sideline run {self._stored.title}>"

    @property
    def settings(self) -> dict[str, str | int]:
        return dict(self._connection.project.runs.settings(self.id))

    def features(self) -> pl.DataFrame:
        """Return a row for each example that the project has now, with every number that the model reads of it."""
        from models.run_tables import features_table

        table, problems = features_table(self._connection.project, self._stored, Progress())
        warn_of(problems)
        return table

    def splits(self) -> pl.DataFrame:
        """Return a row for each example in each round, which says whether it was trained, validated or tested on."""
        from models.run_tables import splits_table

        return splits_table(self._connection.project, self._stored)

    def held_out(self) -> pl.DataFrame:
        """Return the held-out predictions that the run's scores count."""
        from models.run_tables import held_out_table

        return held_out_table(self._connection.project, self._stored)
