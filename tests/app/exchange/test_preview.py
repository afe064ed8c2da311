from pipeline.store.project import Project
from tests.support.projects import add_clips, attempts_of
from tests.support.user import click_button, pick


def test_the_preview_says_what_the_answers_will_add(window, empty, practice):
    def answer(dialog):
        for word, meaning in (("hit", "Catch"), ("scratch", "Drop")):
            summaries.append(dialog.summary.text())
            dialog.outcomes[word].setCurrentText(meaning)
        summaries.append(dialog.summary.text())
        click_button(dialog, "Import")

    with Project(empty) as project:
        add_clips(project, practice)
    user, summaries = window(empty), []
    user.will_answer(pick(practice / "labels.csv"), answer)
    user.window.commands["import_labels"].trigger()
    user.wait_for_jobs()
    assert [text.removeprefix("Label sheet: the import ").partition(".")[0] for text in summaries] == [
        "skips 24 rows until you say below what the outcomes mean",
        "adds 12 attempts and skips 12 rows until you say below what the outcomes mean",
        "adds 24 attempts",
    ]
    assert len(attempts_of(user.project)) == 24
