"""These operations are an analyst's corrections to possessions, matches and the rules. All can be undone."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from functools import partial

from app.operations.editor import Changed, Editor
from pipeline.errors import SidelineError
from pipeline.soccer.match import Match
from pipeline.soccer.possessions import Possession, Rules, Span


def correct_possessions(
    editor: Editor, possessions: Sequence[Possession], spans: Sequence[Span], text: str, shown_id: str = ""
) -> None:
    """Put `spans` in the place of `possessions`, which covers editing, joining and splitting.

    Without spans, the possessions go back to what was found. An undo returns to `shown_id`, or else to the first.
    """
    earlier = [possession.span for possession in possessions if possession.corrected]
    shown_before = shown_id or possessions[0].id
    shown_after = spans[-1].id if spans else shown_before

    def store(removed: Sequence[Span], added: Sequence[Span], shown: str) -> Changed:
        editor.project.matches.replace_corrections(removed, added, editor.author)
        return Changed(matches=True, possession_to_show=shown)

    if list(spans) != earlier:
        editor.do(text, partial(store, earlier, spans, shown_after), partial(store, spans, earlier, shown_before))


def edit_match(editor: Editor, match: Match, text: str) -> None:
    """Store other directions or video offsets for a match."""
    matches = editor.project.matches

    def store(before: Match, after: Match) -> Changed:
        matches.put(_with_edit(matches.by_id[match.id], before, after))
        return Changed(matches=True)

    if match != (earlier := matches.by_id[match.id]):
        editor.do(text, partial(store, earlier, match), partial(store, match, earlier))


def _with_edit(now: Match, before: Match, after: Match) -> Match:
    """Linking a video is no step in the undo history, so an undo or a redo has to leave a newer link alone."""
    untouched = [field.name for field in fields(Match) if getattr(now, field.name) == getattr(before, field.name)]
    return replace(now, **{name: getattr(after, name) for name in untouched})


def flip_directions(editor: Editor, match: Match, periods: Collection[int]) -> None:
    if unknown := set(periods) - set(match.directions):
        raise SidelineError(f"{match.name} has no period {min(unknown)}")
    directions = {period: -way if period in periods else way for period, way in match.directions.items()}
    edit_match(editor, replace(match, directions=directions), "Correct the direction")


def edit_rules(editor: Editor, rules: Rules) -> None:
    matches = editor.project.matches

    def store(state: Rules) -> Changed:
        matches.rules = state
        return Changed(matches=True)

    if rules != matches.rules:
        editor.do("Change the rules", partial(store, rules), partial(store, matches.rules))
