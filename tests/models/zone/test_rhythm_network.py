import numpy as np
import pytest

from models.evaluation import splits_for
from models.explaining import explain_item
from models.loaded import model_of
from pipeline.progress import Progress
from pipeline.store.runs import Basis
from tests.support.matches import add_simulated
from tests.support.zones import prepared, trained


@pytest.fixture
def rhythm_network():
    """Imported late, so that collecting the tests does not load TensorFlow."""
    from models.zone import rhythm_network

    return rhythm_network


@pytest.mark.slow
def test_a_short_run_on_imagenet_weights_is_saved_reloaded_and_explained(project, rhythm_network, monkeypatch):
    for seed in (1, 2, 3):
        add_simulated(project, seed, half_s=130)
    pretrained, load = [], rhythm_network.load_backbone

    def load_and_note(name):
        pretrained.append((backbone := load(name)).get_weights())
        return backbone

    monkeypatch.setattr(rhythm_network, "load_backbone", load_and_note)
    run, report = trained(project, "zone-rhythm", backbone="frozen", rate="1e-3", epochs=1, rounds=1)
    assert (len(report.epochs), list(report.rounds[0].baselines)) == (1, ["zone-ball", "coin"])

    network = model_of(project, run)[1].model
    [backbone] = [layer for layer in network.layers if hasattr(layer, "layers")]
    assert (network.input_shape, network.layers[4].output.shape) == ((None, 11, 167, 16), (None, 32, 495, 3))
    np.testing.assert_equal(backbone.get_weights(), pretrained[0])

    before_saving = next(each for each in project.runs.predictions(run.id).values() if each.basis is Basis.TRAINING)
    explanation = explain_item(project.root, run, before_saving.item, Progress())
    assert explanation.base + explanation.by_group.sum() == pytest.approx(before_saving.probability, abs=1e-4)
    assert explanation.by_player.sum() == pytest.approx(explanation.by_group.sum(), abs=1e-4)
    assert not explanation.by_group[:2].any()


def test_the_grid_is_searched_and_the_channels_scaled_without_the_held_out_part(league, rhythm_network, monkeypatch):
    settings, examples = prepared(league, "zone-rhythm")
    split, fitted = splits_for(settings, examples)[0], []

    def pretend_to_fit(network, inputs, examples, split, progress):
        point = network.settings["backbone"], network.settings["rate"]
        network.validation_loss = float(point != ("frozen", "1e-4"))
        fitted.append((point, set(split.seen), network))

    monkeypatch.setattr(rhythm_network.Network, "fit", pretend_to_fit)
    network = rhythm_network.RhythmNetwork(settings)
    inputs = network.inputs(league, examples, Progress())
    inputs.values[split.test] = 1000
    network.fit(inputs, examples, split, Progress())
    *trials, _ = fitted
    assert (len(trials), len({point for point, _, _ in trials}), len({each for _, _, each in trials})) == (12, 4, 12)
    assert all(rows == set(split.seen) for _, rows, _ in fitted)
    assert (network.chosen, network.learning_rate(0)) == ("frozen, rate 1e-4", 1e-4)
    scaled = network.batch(inputs, split.train, np.zeros_like(split.train))
    assert scaled.min(axis=(0, 1, 2)).tolist() == [0] * 16
    assert scaled.max(axis=(0, 1, 2)).tolist() == pytest.approx([1] * 16)
