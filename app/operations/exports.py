"""Every export is registered here, once. The window, the command line and Python all offer what is in `EXPORTS`.

The command line reads this module at every start, so each export imports its own code only when it runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.operations.export_options import TYPED_OPTIONS, ExportOptions, ExportRequest, flag
from app.operations.work import Work, as_it_is
from pipeline.errors import SidelineError
from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.written import Written
from pipeline.progress import Progress
from pipeline.texts import counted

Writer = Callable[[ExportRequest], Written]

_SELECTION = ("athlete", "session", "outcome")
_TABLES = "Tables (*.csv *.parquet *.xlsx)"
_MP4 = "MP4 (*.mp4)"
_HDF5 = "HDF5 (*.h5)"


@dataclass(frozen=True)
class Export:
    """This is one kind of file that Sideline writes."""

    name: str
    title: str
    file_name: str
    """The window proposes this name."""
    file_kinds: str
    """The window's file dialog offers these. It is empty where a folder is written."""
    obeys: tuple[str, ...]
    """Any other option is refused, so that none is silently ignored."""
    write: Writer
    has_own_command: bool
    """The window offers such an export in a place of its own, rather than under “Export for another tool”."""
    is_noisy: bool


EXPORTS: dict[str, Export] = {}


def _export(
    name: str,
    title: str,
    file_name: str,
    file_kinds: str = "",
    obeys: tuple[str, ...] = (),
    has_own_command: bool = False,
    is_noisy: bool = False,
) -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        EXPORTS[name] = Export(name, title, file_name, file_kinds, obeys, write, has_own_command, is_noisy)
        return write

    return register


def export(root: Path, name: str, out: Path, options: ExportOptions) -> Work[Written]:
    if name not in EXPORTS:
        raise SidelineError(f"There is no export named {name}; there are {', '.join(EXPORTS)}")
    chosen = EXPORTS[name]
    if unheeded := [option for option in options.given if option not in chosen.obeys]:
        takes = ", ".join(flag(option) for option in chosen.obeys if option in TYPED_OPTIONS) or "no options"
        raise SidelineError(
            f"`export {name}` does not obey {flag(unheeded[0])}, so nothing was exported; it takes {takes}"
        )
    return Work("Export", partial(_write, chosen.write, root, out, options), as_it_is, is_noisy=chosen.is_noisy)


def _write(write: Writer, root: Path, out: Path, options: ExportOptions, progress: Progress) -> Written:
    from pipeline.store.project import Project

    with Project(root, writable=False) as project:
        return write(ExportRequest(project, out, options, progress))


@_export("labels", "Label sheet", "labels.csv", "Label sheets (*.csv *.tsv *.xlsx)", _SELECTION)
def _labels(request: ExportRequest) -> Written:
    from pipeline.exchange.writing import export_labels

    return export_labels(request.root, request.out, request.progress, request.options.selection)


@_export("sportscode", "Sportscode XML: attempts and possessions", "sportscode", obeys=(*_SELECTION, "match"))
def _sportscode(request: ExportRequest) -> Written:
    from pipeline.exchange.writing import export_sportscode

    options = request.options
    return export_sportscode(request.root, request.out, request.progress, options.selection, options.match)


@_export("boris", "BORIS", "project.boris", "BORIS projects (*.boris)", _SELECTION)
def _boris(request: ExportRequest) -> Written:
    from pipeline.exchange.writing import export_boris

    return export_boris(request.root, request.out, request.progress, request.options.selection)


@_export("label-studio", "Label Studio", "tasks.json", "JSON (*.json)", _SELECTION)
def _label_studio(request: ExportRequest) -> Written:
    from pipeline.exchange.writing import export_label_studio

    return export_label_studio(request.root, request.out, request.progress, request.options.selection)


@_export("paper", "The catch paper's videos and WAV files", "data set", obeys=(*_SELECTION, "template"))
def _paper(request: ExportRequest) -> Written:
    from pipeline.exchange.paper_set import export_paper_set

    template = request.options.template or DEFAULT_TEMPLATE
    return export_paper_set(request.root, template, request.out, request.progress, request.options.selection)


@_export("hdf5", "Training set, HDF5", "training.h5", _HDF5)
def _hdf5(request: ExportRequest) -> Written:
    from models.training_set import export_hdf5

    return export_hdf5(request.root, request.out, request.progress)


@_export("tfrecord", "Training set, TFRecord", "training", is_noisy=True)
def _tfrecord(request: ExportRequest) -> Written:
    from models.tfrecord_set import export_tfrecord

    return export_tfrecord(request.root, request.out, request.progress)


@_export("possessions", "Possessions, CSV or Parquet", "possessions.csv", _TABLES, ("match",))
def _possessions(request: ExportRequest) -> Written:
    from pipeline.reports.listed_tables import export_possessions

    return export_possessions(request.root, request.out, request.progress, request.options.match)


@_export("predictions", "Predictions, CSV or Parquet", "predictions.csv", _TABLES, ("run",))
def _predictions(request: ExportRequest) -> Written:
    from pipeline.reports.listed_tables import export_predictions

    return export_predictions(request.root, request.out, request.progress, request.options.run)


@_export("tracking", "A match's tracking table", "tracking.parquet", "Tables (*.parquet *.csv *.csv.gz)", ("match",))
def _tracking(request: ExportRequest) -> Written:
    from pipeline.exchange.tracking_table import export_tracking

    if len(request.match_ids) != 1:
        raise SidelineError("Choose one match with --match; `list PROJECT matches` shows their names")
    return export_tracking(request.project, request.match_ids[0], request.out, request.progress)


@_export("metrics", "The metrics of every match", "metrics.csv", "CSV (*.csv)", ("match",), has_own_command=True)
def _metrics(request: ExportRequest) -> Written:
    from pipeline.exchange.graph_tables import export_metrics

    return export_metrics(request.root, request.match_ids, request.out, request.progress)


@_export("rhythms", "The rhythms of every match", "rhythms.h5", _HDF5, ("match",), has_own_command=True)
def _rhythms(request: ExportRequest) -> Written:
    from pipeline.exchange.graph_tables import export_rhythms

    return export_rhythms(request.root, request.match_ids, request.out, request.progress)


@_export(
    "passes", "Pass network", "passes.graphml", "GraphML (*.graphml)", ("match", "possession"), has_own_command=True
)
def _passes(request: ExportRequest) -> Written:
    from pipeline.soccer.networks import pass_network, write_graphml

    matches, options = request.project.matches, request.options
    if options.possession and options.match:
        raise SidelineError("Give either --match or --possession, not both")
    if options.possession:
        if not (possession := matches.possession(options.possession)):
            raise SidelineError(f"The project has no possession with the id {options.possession}")
        match_id, possessions = possession.span.match, [possession]
    elif len(request.match_ids) == 1:
        [match_id] = request.match_ids
        possessions = list(matches.possessions(match_id).values())
    else:
        raise SidelineError("Choose one match with --match, or one possession with --possession")
    network = pass_network(matches.file(match_id), possessions)
    write_graphml(request.out, network)
    return Written(counted(round(network.size("passes")), "pass"))


@_export("replay", "Replay", "replay.mp4", _MP4, ("possession", "look"), has_own_command=True)
def _replay(request: ExportRequest) -> Written:
    from app.replay.rendering import export_replay

    options = request.options
    if not options.possession:
        raise SidelineError("Choose a possession with --possession; `list PROJECT possessions` shows their ids")
    return export_replay(request.root, options.possession, options.look, request.out, request.progress)


@_export("reel", "Reel", "reel.mp4", _MP4, (*_SELECTION, "keys", "tracks"), has_own_command=True)
def _reel(request: ExportRequest) -> Written:
    from pipeline.exchange.reel import export_reel
    from widgets.overlay_painting import with_overlays

    tracks = bool(request.options.tracks)
    return export_reel(request.root, request.attempt_ids, with_overlays, request.out, request.progress, tracks)


@_export(
    "athletes",
    "Athletes' report",
    "report.pdf",
    "Reports (*.pdf *.csv *.xlsx)",
    ("athlete", "simulated"),
    has_own_command=True,
)
def _athletes(request: ExportRequest) -> Written:
    from pipeline.reports.catch_rates import reportable, write_rates

    athlete, simulated = request.options.athlete or "", request.options.simulated
    if request.out.suffix.lower() != ".pdf":
        return Written(f"{write_rates(request.out, reportable(request.project, athlete, simulated))} catch rates")
    from app.review.athlete_pdf import export_pdf

    return Written(export_pdf(request.root, athlete, simulated, request.out, request.progress))


@_export("report", "A run's report", "report.html", "HTML (*.html)", ("run",), has_own_command=True)
def _report(request: ExportRequest) -> Written:
    from models.run_page import export_report

    run = request.project.runs.choose(request.options.run)
    export_report(request.project, run, request.out)
    return Written(f"A report of {run.id}")


@_export("model", "Model", "model.zip", "Sideline models (*.zip)", ("run",), has_own_command=True)
def _model(request: ExportRequest) -> Written:
    from models.prediction import export_model

    run = request.project.runs.choose(request.options.run)
    export_model(request.project, run, request.out)
    return Written(run.id)


@_export(
    "bundle",
    "Bundle",
    "bundle.sideline",
    "Sideline bundles (*.sideline *.zip)",
    (*_SELECTION, "no_labels", "no_media", "keys"),
    has_own_command=True,
)
def _bundle(request: ExportRequest) -> Written:
    from pipeline.team.bundles import export_bundle

    options = request.options
    keys = None if options.keys is None and options.selection.is_everything else request.attempt_ids
    return export_bundle(request.root, keys, not options.no_labels, not options.no_media, request.out, request.progress)
