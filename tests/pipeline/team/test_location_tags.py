from fractions import Fraction

import av
import pytest

from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.paper_set import export_paper_set
from pipeline.exchange.reel import export_reel
from pipeline.media.reader import read_picture
from pipeline.progress import Progress
from tests.support.projects import add_clips
from tests.support.teams import bundle, mark, merge
from tests.support.videos import make_video, number_in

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
    export_reel(project.root, [attempt.id], tmp_path / "out" / "reel.mp4", Progress())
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
