"""The paper's networks at their smallest, with the real VGG16 weights."""

import numpy as np
import pytest

from models.catalogue import MODELS
from models.catch.attempt_windows import windows_of
from models.catch.masks import EVERYTHING
from models.evaluation import splits_for
from models.loaded import model_of
from models.options import complete
from models.prediction import predict
from models.training import train
from models.weights_folder import WEIGHTS_VARIABLE
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Basis
from pipeline.store.suggestions import Suggestion
from tests.support.throws import STORIES, add_throw

SMALL = {"frames": 5, "size": 100, "epochs": 1}


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    with Project(tmp_path_factory.mktemp("few") / "project", create=True) as project:
        for seed in range(10):
            add_throw(project, seed, STORIES[seed % 2], labelled=True)
        yield project


def learner_for(model, **given):
    return MODELS[model].build(complete(MODELS[model].options, given))


@pytest.mark.slow
def test_the_fused_network_gives_the_same_answers_from_its_file_and_for_one_window(few):
    new = add_throw(few, 100, "drop")
    few.suggestions.add([Suggestion(new.id, new.recording, new.key_frame, new.key_time_s)])
    trained = train(few.root, "catch-fused", {**SMALL, "augment": "mirror", "parts": "plain"}, Progress())
    [before] = [each for each in trained.predictions if each.basis is Basis.NEW]
    [after] = [each for each in predict(few.root, trained.run, Progress()).predictions if each.item == new.id]
    judge = model_of(few, trained.run)[1].judge(*windows_of(few, [new.id], [new.key_frame]))
    assert [after.probability, *judge([EVERYTHING])] == pytest.approx([before.probability] * 2, abs=1e-4)


@pytest.mark.parametrize(
    ("model", "given"), [("catch-audio", {"augment": "shift+noise"}), ("catch-video", {**SMALL, "augment": "mirror"})]
)
def test_only_training_rows_are_augmented_and_test_rows_are_never_read(few, model, given):
    learner = learner_for(model, **given | {"epochs": 1})
    examples = MODELS[model].examples(few, learner.settings)
    [split], read, batch = splits_for(learner.settings, examples), set(), learner.batch
    inputs = learner.inputs(few, examples, Progress())

    def watched(inputs, rows, copies):
        read.update(zip(rows.tolist(), copies.tolist(), strict=True))
        return batch(inputs, rows, copies)

    def quick_to_compile():
        import keras

        return keras.Sequential(
            [
                keras.Input(batch(inputs, [0], [0]).shape[1:]),
                keras.layers.Flatten(),
                keras.layers.Dense(1, activation="sigmoid"),
            ]
        )

    learner.batch, learner.build = watched, quick_to_compile
    learner.fit(inputs, examples, split, Progress())
    training = {(row, copy) for row in split.train for copy in range(learner.copies)}
    assert read == training | {(row, 0) for row in split.validation}
    original, altered, again = batch(inputs, np.zeros(3, int), np.array([0, 1, 1]))
    assert (altered == again).all() and (altered != original).any()


@pytest.mark.parametrize(
    ("model", "batch_size", "rates"),
    [
        ("catch-audio", 5, {0: 1e-5, 10: 9e-6, 20: 8e-6, 59: 8e-6, 69: 4e-6, 79: 2e-6}),
        ("catch-video", 6, {0: 2e-5, 1: 2e-5, 19: 8e-6}),
        ("catch-fused", 3, {0: 1e-5, 1: 1e-5, 19: 5e-6}),
    ],
)
def test_batches_and_learning_rates_follow_the_paper(model, batch_size, rates):
    learner = learner_for(model)
    assert learner.batch_size == batch_size
    assert {epoch: learner.learning_rate(epoch) for epoch in rates} == pytest.approx(rates)


@pytest.mark.parametrize(("frames", "size"), [(5, 150), (12, 200), (21, 250)])
def test_the_picture_network_fits_vgg16s_output_at_every_size(frames, size):
    from models.catch.video import _vgg16

    cells = _vgg16()(np.zeros((1, size, size, 3), np.float32)).shape[1:]
    assert learner_for("catch-video", frames=frames, size=size).build().input_shape == (None, frames, *cells)


def test_vgg16_has_the_published_imagenet_weights():
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    from models.catch.video import _vgg16

    ours = [each for each in _vgg16().get_weights() if each.ndim == 4]
    with safe_open(hf_hub_download("timm/vgg16.tv_in1k", "model.safetensors"), "np") as published:
        for kernel, name in ((ours[0], "features.0.weight"), (ours[12], "features.28.weight")):
            assert np.array_equal(kernel, published.get_tensor(name).transpose(2, 3, 1, 0))


def test_without_weights_offline_there_is_advice_and_no_model(monkeypatch, tmp_path):
    import huggingface_hub.constants

    from models.imagenet import VGG16, load_backbone

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(SidelineError, match="Go online once, or name a folder"):
        load_backbone(VGG16)
    monkeypatch.setenv(WEIGHTS_VARIABLE, str(tmp_path))
    with pytest.raises(SidelineError, match=r"needs config\.json and model\.safetensors"):
        load_backbone(VGG16)
    (tmp_path / VGG16).mkdir()
    for name in ("config.json", "model.safetensors"):
        (tmp_path / VGG16 / name).write_text("damaged")
    with pytest.raises(SidelineError, match="Check that folder"):
        load_backbone(VGG16)
