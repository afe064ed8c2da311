"""Train the network that finds a ball in flight, or the one that finds people."""

from argparse import ArgumentParser
from pathlib import Path

from safetensors.torch import load_file

from models.vision.mixture import BallMixture, PeopleMixture
from models.vision.networks import BallNetwork, PeopleNetwork
from models.vision.training import train


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["ball", "people"])
    parser.add_argument("data", type=Path, help="holds catches, hits and soccer-video")
    parser.add_argument("out", type=Path, help="the folder that gets NETWORK.onnx")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--hold-out", nargs="+", default=[], metavar="SOURCE", help="of the real catches, such as s02")
    parser.add_argument("--start", type=Path, metavar="FOLDER", help="go on from the network that was written there")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    is_ball = arguments.network == "ball"
    mixture = (BallMixture if is_ball else PeopleMixture)(arguments.data, arguments.hold_out)
    network = BallNetwork() if is_ball else PeopleNetwork()
    if arguments.start:
        network.load_state_dict(load_file(arguments.start / f"{arguments.network}.safetensors"))
    train(network, mixture.example, arguments.out / f"{arguments.network}.onnx", arguments.minutes, arguments.seed)
    (arguments.out / "held-out.txt").write_text("".join(f"{source}\n" for source in arguments.hold_out))


if __name__ == "__main__":
    main()
