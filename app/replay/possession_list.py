"""The possession list sorts and filters a match's possessions."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QLineEdit

from app.document import Document
from pipeline.errors import SidelineError
from pipeline.soccer.possessions import Possession, Rules, match_of
from pipeline.store.project import Project
from pipeline.store.runs import Prediction
from pipeline.tasks import POSSESSIONS
from pipeline.texts import folded
from widgets.parts import ElidedCombo, button, column, combo, label, no_mnemonic, refill, row
from widgets.playhead import clock_text
from widgets.row_list import RowList, RowText
from widgets.theme import Tone

_LOOKS: dict[bool | None, tuple[str, Tone]] = {
    True: ("check-circle", "positive"),
    False: ("close-circle", "negative"),
    None: ("minus-circle-outline", "muted"),
}
_NONE_FOUND = "No possession was found in this match. Soccer ▸ Match quality says why."
OUTCOME_NAMES = {True: "success", False: "failure", None: "not eligible"}


def describe_possession(project: Project, possession: Possession, aside: str = "") -> RowText:
    span = possession.span
    team = project.matches.file(span.match).facts.teams[span.team]
    state = "excluded" if span.excluded else OUTCOME_NAMES[possession.success]
    detail = " · ".join([f"{possession.duration_s:.1f} s", state, *span.tags])
    icon, tone = _LOOKS[None if span.excluded else possession.success]
    title = f"P{span.period} {clock_text(possession.start_s)}  {team}"
    return RowText(title, detail, icon, tone, aside, "model", flagged=bool(span.note))


class PossessionList(QFrame):
    """The list holds the possessions of one match, or those that another workspace has picked out."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(230)
        self._project, self._matches = document.project, document.project.matches
        self._predictions: dict[str, Prediction] = {}
        self._shown: dict[str, Possession] = {}
        self._pinned: list[str] | None = None
        self._pinned_run = ""
        """This is the run that scored the pinned possessions, if they were opened from its scores."""
        self._filters: dict[str, Callable[[Possession], bool]] = {
            "All": lambda _: True,
            "Eligible": lambda p: p.success is not None,
            "Successes": lambda p: p.success is True,
            "Failures": lambda p: p.success is False,
            "Not for training": lambda p: bool(p.why_unused),
            "Corrected": lambda p: p.corrected,
            "Excluded": lambda p: p.span.excluded,
        }
        self._orders: dict[str, Callable[[Possession], float]] = {
            "By time": lambda _: 0,
            "Longest": lambda p: -p.duration_s,
            "Likeliest": lambda p: -found.probability if (found := self.prediction(p)) else 1,
            "Surprising": lambda p: -self._surprise(p),
        }
        self.match = combo("Match", {}, self._match_chosen, ElidedCombo)
        self.team = combo("Team", {}, self._refilter)
        self.filter = combo("Filter", {name: name for name in self._filters}, self._refilter)
        self.order = combo("Order", {name: name for name in self._orders}, self._refilter)
        self.search = QLineEdit(placeholderText="Tag or note", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.textChanged.connect(self._refilter)
        self._pin = button("", self._refilter, "close", "choice")
        self.rows = RowList("Possessions", self._describe)
        self.rows.setSelectionMode(RowList.SelectionMode.SingleSelection)  # a key edits only the one that is shown
        self.count = label(role="muted", wrap=True)
        choices = [row(*pair, spacing=6) for pair in ((self.team, self.filter), (self.order, self.search))]
        for pair in choices:
            pair.setStretch(0, 1)
            pair.setStretch(1, 1)
        self.setLayout(
            column(self.match, *choices, self._pin, self.rows, self.count, grow=self.rows, spacing=6, margin=8)
        )

    @property
    def current(self) -> Possession | None:
        return self._shown.get(self.rows.current or "")

    @property
    def rules(self) -> Rules:
        """These are the rules by which the listed possessions have their outcomes."""
        return POSSESSIONS.rules_of(self._project, self._pinned_run) if self._pinned_run else self._matches.rules

    def prediction(self, possession: Possession) -> Prediction | None:
        return POSSESSIONS.standing(self._project, possession, self._predictions.get(possession.id))

    def _surprise(self, possession: Possession) -> float:
        found = self.prediction(possession)
        surprise = POSSESSIONS.surprise(self._project, found) if found else None
        return -1 if surprise is None else surprise

    def reload(self) -> None:
        ids, name = {match.name: match.id for match in self._matches.by_id.values()}, self.match.currentText()
        refill(self.match, dict(ids))
        if name in ids:  # a new version has the name of the old, but another id
            with QSignalBlocker(self.match):
                self.match.setCurrentText(name)
        self._offer_teams()
        self._fill(keep=self._what_became_of(self.current))

    def _what_became_of(self, shown: Possession | None) -> str | None:
        """An edit, other rules or a new version can give the play on the screen another id. The list stays with it."""
        if not shown or not self.match.count():
            return None
        match_id = shown.span.match if shown.span.match in self._matches.by_id else self.match.currentData()
        try:
            everything = self._matches.possessions(match_id)
        except SidelineError:
            return None
        if shown.id in everything:
            return shown.id
        in_period = (each for each in everything.values() if each.span.period == shown.span.period)
        heir = max(in_period, key=lambda p: min(p.end_s, shown.end_s) - max(p.start_s, shown.start_s), default=None)
        return heir.id if heir else None

    def _read_predictions(self, ids: list[str]) -> None:
        """The model in use judges only its own kind of match, so the other kind's come from another run."""
        runs, self._predictions = self._project.runs, {}
        fitting = [run.id for simulated in (False, True) if (run := runs.fitting(POSSESSIONS.sport, simulated))]
        for run_id in [self._pinned_run] if self._pinned_run else [*fitting, runs.shown(POSSESSIONS.sport)]:
            self._predictions |= runs.predictions(run_id, ids)

    def reveal(self, ids: list[str], title: str, run_id: str = "") -> None:
        """With a title, the list holds these alone. With a run too, it shows them as that run was scored."""
        self._pinned, self._pinned_run = ids if title else None, run_id
        self._pin.setText(no_mnemonic(title))
        with QSignalBlocker(self.match):
            self.match.setCurrentIndex(self.match.findData(match_of(ids[0])))
        self._offer_teams()
        self._fill(keep=ids[0])
        if ids[0] in self._shown:
            self.rows.choose(ids[0])

    def _offer_teams(self) -> None:
        try:
            names = self._matches.file(self.match.currentData()).facts.teams if self.match.count() else ()
        except SidelineError:
            names = ()
        refill(self.team, {"Both teams": None, **{name: index for index, name in enumerate(names)}})

    def _match_chosen(self) -> None:
        self._offer_teams()
        self._refilter()

    def _refilter(self) -> None:
        self._pinned, self._pinned_run = None, ""
        self._fill(keep=None)

    def _passes(self, possession: Possession) -> bool:
        span = possession.span
        return (
            self.team.currentData() in (None, span.team)
            and self._filters[self.filter.currentData()](possession)
            and folded(self.search.text()) in folded(" ".join([*span.tags, span.note]))
        )

    def _fill(self, keep: str | None) -> None:
        """`keep` stays in the list even if an edit has taken it out of the filter."""
        self._pin.setVisible(self._pinned is not None)
        try:
            everything = self._matches.possessions(self.match.currentData()) if self.match.count() else {}
            self.rows.when_empty = "No possession matches the filters." if everything else _NONE_FOUND
            self._read_predictions(self._pinned or list(everything))
            if self._pinned is None:
                found = [p for p in everything.values() if p.id == keep or self._passes(p)]
                found.sort(key=self._orders[self.order.currentData()])
            else:
                rules = self.rules
                found = [p for id_ in self._pinned if (p := self._matches.possession(id_, rules))]
            wins, eligible = sum(p.success is True for p in found), sum(p.success is not None for p in found)
            protocol = self.rules.protocol
            self.count.setText(f"{len(found)} shown, {eligible} eligible\nSuccesses: {wins} ({protocol} protocol)")
        except SidelineError as error:
            found = []
            self.count.setText(str(error))
        self._shown = {possession.id: possession for possession in found}
        self.rows.set_keys(list(self._shown))
        if keep and keep in self._shown and self.rows.current is None:
            self.rows.choose(keep)
        elif found and self.rows.current is None:
            self.rows.choose(next((p for p in found if not p.why_unused), found[0]).id)
        else:
            self.rows.chosen.emit()

    def _describe(self, key: str) -> RowText:
        possession = self._shown[key]
        found = self.prediction(possession)
        verdict = POSSESSIONS.verdict_in_list(self._project, found, self.rules) if found else ""
        return describe_possession(self._project, possession, verdict)
