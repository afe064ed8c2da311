import pytest

from pipeline.errors import FileError
from pipeline.importing.match_video import index_video
from pipeline.progress import Progress
from tests.support.matches import add_table, ball_rows
from tests.support.videos import make_video


@pytest.mark.parametrize("is_from_format_1", [False, True])
def test_a_linked_video_that_is_replaced_by_one_of_its_size_is_noticed(project, tmp_path, is_from_format_1):
    match_id = add_table(project, ball_rows(("home", 12, 40))).id
    index_video(video := make_video(tmp_path / "match.mp4", 5), Progress()).store(project, match_id)
    if is_from_format_1:
        with project.database.transaction() as connection:
            connection.execute("UPDATE video_indexes SET sample = ''")
    match, original = project.matches.by_id[match_id], video.read_bytes()
    assert len(project.matches.video(match).index) == 5
    video.write_bytes(original[::-1])
    with pytest.raises(FileError, match="has changed"):
        project.matches.video(match)
    video.write_bytes(original)
    assert len(project.matches.video(match).index) == 5
