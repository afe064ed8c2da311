from fractions import Fraction

import av
import pytest

from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.paper_set import export_paper_set
from pipeline.exchange.reel import export_reel
from pipeline.importing.relink import find_missing
from pipeline.media.reader import read_picture
from pipeline.media.sound import read_sound
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.team.bundles import export_bundle
from tests.support.projects import add_clips
from tests.support.teams import bundle, mark, merge, said
from tests.support.videos import clicks, make_video, number_in, onsets_s, write_wav
from widgets.overlay_painting import with_overlays

PLACE = "+48.8577+002.2950/"


def filmed_somewhere(folder, name, tag, options):
    plain = make_video(folder / "plain.mp4", 4, first_number=7)
    with av.open(str(plain)) as source, av.open(str(folder / name), "w", options=options) as target:
        target.metadata[tag] = PLACE
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = stream
            target.mux(packet)
    return folder / name


def tells_where(path):
    with av.open(str(path)) as container:
        return "location" in str(container.metadata).lower() or b"48.857" in path.read_bytes()


@pytest.mark.parametrize(
    ("name", "tag", "options"),
    [
        ("loci.mp4", "location", {}),
        ("android.mov", "location", {}),
        ("iphone.mov", "com.apple.quicktime.location.ISO6709", {"movflags": "use_metadata_tags"}),
        ("converted.mkv", "location", {}),
    ],
)
def test_no_exported_video_tells_where_it_was_filmed(project, theirs, tmp_path, name, tag, options):
    add_clips(project, filmed_somewhere(tmp_path, name, tag, options))
    attempt = mark(project, name, 2)
    export_reel(project.root, [attempt.id], with_overlays, tmp_path / "out" / "reel.mp4", Progress())
    export_paper_set(project.root, DEFAULT_TEMPLATE, tmp_path / "out", Progress())
    merge(theirs, bundle(project))
    exported = [*(tmp_path / "out").iterdir(), theirs.root / "media" / name]
    assert [tells_where(path) for path in (project.root / "media" / name, *exported)] == [True, False, False, False]
    assert number_in(read_picture(theirs.recordings.source(attempt.recording), 2)) == 9


def test_a_bundle_holds_neither_a_gps_track_nor_a_place_in_xmp(project, theirs, tmp_path):
    plain, path = make_video(tmp_path / "plain.mp4", 4, first_number=7), tmp_path / "action.mov"
    with av.open(str(plain)) as source, av.open(str(path), "w") as target:
        video, track = target.add_stream_from_template(source.streams.video[0]), target.add_mux_stream("mov_text")
        track.time_base = Fraction(1, 30)
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = video
            target.mux(packet)
        fix = av.Packet(b"GPS5 48.8577 2.2950")
        fix.stream, fix.pts, fix.dts, fix.duration = track, 0, 0, 1
        target.mux(fix)
    xmp = bytes(16) + b'<rdf:Description exif:GPSLatitude="48.857N"/>'
    path.write_bytes(path.read_bytes() + (8 + len(xmp)).to_bytes(4) + b"uuid" + xmp)
    assert path.read_bytes().count(b"48.857") == 2
    add_clips(project, path)
    merge(theirs, bundle(project))
    [recording] = theirs.recordings.by_id
    assert not tells_where(theirs.root / "media" / path.name)
    assert number_in(read_picture(theirs.recordings.source(recording), 2)) == 9


def remuxed(source, target, tags=None, subtitle=None):
    with av.open(str(source)) as given, av.open(str(target), "w") as output:
        output.metadata.update(tags or {})
        tracks = {track.index: output.add_stream_from_template(track, opaque=True) for track in given.streams}
        if subtitle:
            track = output.add_mux_stream("subrip")
            track.time_base = Fraction(1, 30)
            fix = av.Packet(subtitle)
            fix.stream, fix.pts, fix.dts, fix.duration = track, 0, 0, 1
            output.mux(fix)
        for packet in filter(lambda packet: packet.size, given.demux()):
            packet.stream = tracks[packet.stream.index]
            output.mux(packet)
    return target


def holds_place(path):
    return any(PLACE[1:8].encode(code) in path.read_bytes() for code in ("utf-8", "utf-16-le"))


@pytest.mark.parametrize(
    ("name", "codec", "subtitle"),
    [
        ("drone.mkv", "libx264", PLACE.encode()),
        ("old.flv", "flv", None),
        ("old.wmv", "wmv2", None),
        ("old.avi", "mpeg4", None),
        ("old.ogv", "libvpx", None),
        ("camcorder.ts", "libx264", None),
    ],
)
def test_a_bundle_keeps_picture_and_sound_only_in_every_container(project, theirs, tmp_path, name, codec, subtitle):
    plain = make_video(tmp_path / "plain" / name, 6, codec=codec, first_number=7)
    tags = {"comment": PLACE, "service_name": PLACE}
    video = remuxed(plain, tmp_path / name, tags, subtitle)
    wav = remuxed(write_wav(tmp_path / "plain" / "sound.wav", clicks([0.1], 0.3)), video.with_suffix(".wav"), tags)
    add_clips(project, video)
    sent = bundle(project)
    assert (holds_place(video), holds_place(wav), holds_place(sent)) == (True, True, False)
    merge(theirs, sent)
    source = theirs.recordings.source(*theirs.recordings.by_id)
    assert [number_in(read_picture(source, frame)) for frame in range(6)] == list(range(7, 13))
    assert onsets_s(read_sound(source, 0, 0.3, 48_000), 48_000) == pytest.approx([0.1], abs=0.001)


def test_a_camcorders_fix_inside_the_pictures_is_blanked(project, theirs, tmp_path):
    plain = make_video(tmp_path / "plain.h264", 4, first_number=7).read_bytes()
    entries = b"\xb248.8" + b"\xb3\x00\x00\x03\x0157"
    message = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM\x02" + entries
    sei = b"\x00\x00\x01\x06\x05" + bytes([len(message) - 1]) + message + b"\x80"
    first_picture = plain.index(b"\x00\x00\x01\x65")
    (video := tmp_path / "00001.h264").write_bytes(plain[:first_picture] + sei + plain[first_picture:])
    add_clips(project, video)
    merge(theirs, sent := bundle(project))
    assert (b"MDPM" in sent.read_bytes(), b"48.8" in sent.read_bytes()) == (True, False)
    assert number_in(read_picture(theirs.recordings.source(*theirs.recordings.by_id), 2)) == 9


@pytest.fixture(params=["copied", "encoded afresh"])
def handed_out(request, project, theirs, tmp_path):
    """The original, which the project links, and the annotator's copy of it."""
    folder = tmp_path / "card"
    if request.param == "copied":
        original = remuxed(make_video(tmp_path / "plain.mp4", 20), make_video(folder / "take.mp4"), {"title": PLACE})
    else:  # no container takes a clock that restarts
        parts = [make_video(tmp_path / f"{n}.ts", 10, first_number=n).read_bytes() for n in (0, 10)]
        (original := make_video(folder / "take.ts")).write_bytes(b"".join(parts))
    add_clips(project, original, link=True)
    merge(theirs, bundle(project))
    return original, theirs.root / "media" / original.name


def test_a_bundles_copy_is_the_recording_that_it_was_made_from(project, handed_out):
    original, copy = handed_out
    assert copy.read_bytes() != original.read_bytes()
    report = add_clips(project, copy)
    assert (report.added, report.known, len(project.recordings.by_id)) == ([], 1, 1)


def test_either_file_relinks_a_project_that_has_lost_the_other(project, theirs, handed_out, tmp_path):
    for lost, other in zip(handed_out, ("ours", "copy"), strict=True):
        (tmp_path / other).mkdir()
        lost.rename(tmp_path / other / f"renamed{lost.suffix}")
    for opened, folder in ((project, "copy"), (theirs, "ours"), (theirs, "copy")):
        find_missing(opened.root, tmp_path / folder, Progress()).store(opened)
        assert number_in(read_picture(opened.recordings.source(*opened.recordings.by_id), 15)) == 15


def test_labels_made_on_a_copy_that_was_imported_merge_into_the_original(project, handed_out, tmp_path):
    with Project(tmp_path / "third", create=True) as third:
        add_clips(third, handed_out[1])
        mark(third, handed_out[1].name, 15)
        merge(project, third.root)
    assert (len(project.recordings.by_id), said(project, "key_frame")) == (1, [(15,)])


def test_a_lost_recording_is_named_and_the_rest_are_packed(ours, theirs, tmp_path):
    mark(ours, "take0.mp4", 10)
    mark(ours, "take1.mp4", 20)
    (ours.root / "media" / "take0.mp4").unlink()
    written = export_bundle(ours.root, None, True, True, tmp_path / "out.sideline", Progress())
    assert written.passed_over == ["take0.mp4: is missing; relink the project's media"]
    assert (merge(theirs, tmp_path / "out.sideline").problems, said(theirs, "key_frame")) == ([], [(20,)])
