from pipeline.exchange.sportscode import Instance, write_instances
from pipeline.exchange.sportscode_possessions import plan_possessions, possession_instances
from tests.support.matches import add_table, ball_rows

ROWS = ball_rows(("home", 12, 40), ("away", 12, 0))


def test_another_tools_labels_become_tags_beside_its_code(project, tmp_path):
    write_instances(path := tmp_path / "a.xml", [Instance(1, 5, "Press", [("Zone", "High"), ("Note", "late")])])
    [(_, span)] = plan_possessions(project, path, add_table(project, ROWS)).corrections
    assert (span.tags, span.note) == (("Press", "Zone: High"), "late")


def test_an_export_of_an_earlier_version_brings_back_only_what_was_added_to_it(project, tmp_path):
    instances = possession_instances(project, add_table(project, ROWS))
    instances[1].labels.append(("Phase", "Counter"))
    write_instances(path := tmp_path / "a.xml", instances)
    [(_, span)] = plan_possessions(project, path, add_table(project, ROWS[5:])).corrections
    assert (span.team, span.tags) == (1, ("Phase: Counter",))
