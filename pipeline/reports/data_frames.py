"""A project's lists are offered here as data frames, whose columns have the same types even when they are empty."""

import polars as pl

from pipeline.errors import SidelineError
from pipeline.reports.listings import LISTS, ColumnType
from pipeline.store.project import Project


def data_frame(project: Project, name: str, passed_over: list[str]) -> pl.DataFrame:
    """A match that cannot be read gets a line in `passed_over`."""
    if name not in LISTS:
        raise SidelineError(f"There is no table named {name}; there are {', '.join(LISTS)}")
    listing = LISTS[name]
    schema = {column: _polars_type(kind) for column, kind in listing.columns.items()}
    return pl.DataFrame(list(listing.rows(project, passed_over)), schema)


def _polars_type(kind: ColumnType) -> pl.DataType:
    if isinstance(kind, dict):
        return pl.Struct({name: _polars_type(inner) for name, inner in kind.items()})
    return {str: pl.String(), int: pl.Int64(), float: pl.Float64(), bool: pl.Boolean(), list: pl.List(pl.String)}[kind]
