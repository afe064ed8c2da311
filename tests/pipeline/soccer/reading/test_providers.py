import shutil
from codecs import BOM_UTF8

import numpy as np
import pytest
from kloppy import hawkeye, metrica, pff, secondspectrum, signality, skillcorner, sportec, statsperform, tracab

from pipeline.demo import real_match_files
from pipeline.errors import SidelineError
from pipeline.importing.matches import looks_like_tracking
from pipeline.soccer.match import NOBODY
from tests.support.matches import KLOPPY, add_match, full_rows, possessions_of

ALL = {"only_alive": False}
READ_BY_KLOPPY = {
    "sportec_meta.xml sportec_positional.xml": lambda *files: sportec.load_tracking(*files, **ALL),
    "tracab_meta.xml tracab_raw.dat": lambda *files: tracab.load(*files, **ALL),
    "tracab_meta.json tracab_raw.json": lambda *files: tracab.load(*files, **ALL),
    "second_spectrum_fake_metadata.xml second_spectrum_fake_data.jsonl": lambda *f: secondspectrum.load(*f, **ALL),
    "statsperform_tracking_ma1.json statsperform_tracking_ma25.txt": lambda *files: statsperform.load_tracking(
        *files, pitch_length=105, pitch_width=68, **ALL
    ),
    "pff_metadata_3812.json pff_rosters_3812.json pff_3812.jsonl": lambda *files: pff.load_tracking(*files, **ALL),
    "hawkeye_2_46.football.samples.ball hawkeye_2_46.football.samples.centroids hawkeye_meta.json": (
        lambda ball, players, meta: hawkeye.load([ball], [players], meta, limit=5)
    ),
    "signality_meta_data.json signality_p1_raw_data_subset.json signality_p2_raw_data_subset.json "
    "signality_venue_information.json": lambda meta, first, second, venue: signality.load(meta, [first, second], venue),
    "skillcorner_meta_data.json skillcorner_v3_raw_data.jsonl": lambda *files: skillcorner.load(*files, **ALL),
    "metrica_home.csv metrica_away.csv": metrica.load_tracking_csv,
    "epts_metrica_metadata.xml epts_metrica_tracking.txt": metrica.load_tracking_epts,
}


def samples(names):
    return [KLOPPY / name for name in names.split()]


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("names", READ_BY_KLOPPY, ids=lambda names: names.split()[0])
def test_times_positions_and_shirts_agree_with_kloppy(project, names):
    file = project.matches.file(add_match(project, *samples(names)[::-1]).id)
    dataset = READ_BY_KLOPPY[names](*samples(names)).transform(to_coordinate_system="secondspectrum")
    frames = [frame for frame in dataset.frames if frame.players_data]
    for frame in (frames[0], frames[len(frames) // 2], frames[-1]):
        period, time_s = file.period(frame.period.id), frame.timestamp.total_seconds()
        index = int(np.abs(period.times_s - time_s).argmin())
        assert period.times_s[index] == pytest.approx(time_s, abs=0.002)
        positions = file.positions(period.number, slice(index, index + 1))
        seen = positions.who != NOBODY
        players = (file.facts.players[who] for who in positions.who[seen])
        ours = {(player.team, player.number): xy for player, xy in zip(players, positions.xy[seen], strict=True)}
        theirs = {
            (int(player.team.ground.value == "away"), str(player.jersey_no)): (at.x, at.y)
            for player, data in frame.players_data.items()
            if (at := data.coordinates) and not np.isnan(at.x)
        }
        found, expected = np.array([ours[key] for key in theirs]), list(theirs.values())
        # One library turns whole periods by half a circle.
        assert min(np.abs(found * turn - expected).max() for turn in (1, -1)) < 0.02


@pytest.mark.parametrize(
    ("names", "source", "frames"),
    [
        ("sportec_meta.xml sportec_positional_w_referee.xml", "Sportec", 101),
        *((f"tracab_meta_{n}.xml tracab_raw.dat", "Tracab", 4) for n in (2, 3, 4)),
        ("second_spectrum_fake_metadata.json second_spectrum_fake_data_utf8sig.jsonl", "Second Spectrum", 13),
        ("statsperform_tracking_ma1.xml statsperform_tracking_ma25.txt", "Stats Perform", 26),
        ("pff_metadata_10517.json pff_rosters_10517.json pff_10517.jsonl", "PFF/Gradient", 50),
        ("hawkeye_1_1.football.samples.ball hawkeye_1_1.football.samples.centroids hawkeye_meta.xml", "Hawk-Eye", 2967),
        ("skillcorner_match_data.json skillcorner_structured_data_timestamp.json", "SkillCorner", 27534),
        ("epts_metrica_metadata_unused_sensor.xml epts_metrica_tracking.txt", "Metrica", 50),
        ("epts_metrica_metadata_without_score.xml epts_metrica_tracking_with_empty_values.txt", "Metrica", 50),
    ],
)
def test_the_other_layouts_are_recognised(project, names, source, frames):
    file = project.matches.file(add_match(project, *samples(names)).id)
    assert (file.facts.source, len(file.period(1).times_s)) == (source, frames)


@pytest.mark.parametrize("names", READ_BY_KLOPPY, ids=lambda names: names.split()[0])
def test_an_odd_folder_and_a_byte_order_mark_give_the_same_match(project, tmp_path, names):
    (folder := tmp_path / "<a{1}>").mkdir()
    expected = add_match(project, *samples(names)).id
    for mark in (b"", BOM_UTF8):
        for path in samples(names):
            (folder / path.name).write_bytes(mark + path.read_bytes().removeprefix(BOM_UTF8))
        assert add_match(project, folder).id == expected


def test_the_demos_real_match_changes_ends_and_has_possessions_to_train_on(project):
    match = add_match(project, *real_match_files())
    assert match.directions == {1: -1, 2: 1}
    assert all(12 <= period.players_in_view <= 14 for period in project.matches.file(match.id).facts.periods)
    assert sum(p.players_in_view and not p.why_unused for p in possessions_of(project, match)) > 50
    for period in map(project.matches.file(match.id).period, (1, 2)):
        assert len(period.passes) > 200
        assert np.diff(period.times_s[period.passes[:, :2]]).max() <= 6


def test_a_ball_that_the_file_lacks_is_a_gap_and_not_the_centre_spot(project):
    match = add_match(project, *samples("pff_metadata_3812.json pff_rosters_3812.json pff_3812.jsonl"))
    assert [period.ball_seen for period in project.matches.file(match.id).facts.periods] == [0.5, 0.5]


def test_a_folder_is_one_match_and_its_spare_files_are_named(project, shared_data):
    facts = project.matches.file(add_match(project, shared_data / "soccer" / "sportec-30s").id).facts
    assert (facts.rate_hz, facts.periods[0].players_in_view) == (25, 22)
    assert facts.notes == ("Not needed, so not read: events.xml.",)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("sportec_positional.xml", "Sportec match, whose match information file is missing"),
        ("sportec_meta.xml sportec_events.xml", "whose positions file is missing"),
        ("tracab_raw.dat", "Tracab match, whose metadata file is missing"),
        ("second_spectrum_fake_data.jsonl", "Second Spectrum match, whose metadata"),
        ("statsperform_tracking_ma25.txt", "MA1 metadata file is missing"),
        ("pff_3812.jsonl pff_metadata_3812.json", "roster file is missing"),
        ("hawkeye_2_46.football.samples.ball", "centroids and metadata file"),
        ("signality_meta_data.json signality_p1_raw_data_subset.json", "venue file is missing"),
        ("skillcorner_v3_raw_data.jsonl", "SkillCorner match, whose match file is missing"),
        ("metrica_home.csv", "away team file is missing"),
        ("epts_metrica_tracking.txt", "Metrica EPTS match, whose metadata"),
        ("sportec_positional.xml tracab_meta.xml", "file is missing"),
        ("tracab_raw.dat tracab_meta.xml tracab_meta_2.xml", "one match at a time"),
        ("opta_f24.xml", "is not a provider's tracking file"),
    ],
)
def test_a_wrong_or_partial_set_names_what_is_missing(project, names, cause):
    with pytest.raises(SidelineError, match=cause):
        add_match(project, *samples(names))
    assert not list(project.root.glob("matches/*"))


def test_positions_with_another_matchs_information_are_refused(project, shared_data):
    with pytest.raises(SidelineError, match="not of the same match"):
        add_match(project, shared_data / "soccer" / "sportec-30s" / "positions.xml", KLOPPY / "sportec_meta.xml")


@pytest.mark.parametrize(
    ("names", "flagged"),
    [
        ("skillcorner_v3_raw_data.jsonl skillcorner_match_data.json", True),
        ("statsperform_tracking_ma25.txt statsperform_event_ma1.json", True),
        ("tracab_raw.dat tracab_meta.xml", False),
    ],
)
def test_the_line_up_of_another_match_is_flagged(project, names, flagged):
    notes = project.matches.file(add_match(project, *samples(names)).id).facts.notes
    assert any("not in the line-up" in note for note in notes) == flagged


@pytest.mark.parametrize("names", ["sportec_meta.xml sportec_positional.xml", "tracab_meta.json tracab_raw.json"])
def test_a_file_that_breaks_off_is_named(project, tmp_path, names):
    whole, cut = samples(names)
    (tmp_path / cut.name).write_bytes(cut.read_bytes()[:20_011])
    with pytest.raises(SidelineError, match=cut.name):
        add_match(project, whole, tmp_path / cut.name)


def test_paths_with_accents_and_cjk_import(project, tmp_path):
    (folder := tmp_path / "équipe 队").mkdir()
    for number, path in enumerate(samples("tracab_meta.xml tracab_raw.dat")):
        shutil.copy(path, folder / f"试合 [{number}]{path.suffix}")
    assert add_match(project, folder).directions.keys() == {1, 2}


def test_dropped_files_are_told_from_videos_and_label_sheets(practice, tmp_path):
    full_rows(1).write_csv(tmp_path / "match.csv")
    assert looks_like_tracking([tmp_path / "match.csv"])
    assert looks_like_tracking([KLOPPY / "tracab_raw.dat"])
    assert not looks_like_tracking([practice])
    assert not looks_like_tracking([practice / "labels.csv"])
