from pathlib import Path

import numpy as np
import pytest

from core.models.head import unit
from core.networks.outputs import VECTORS
from core.networks.published import DINOV2_BASE, DINOV2_SMALL, EFFICIENTNET, SIDE, SIGLIP, SIGLIP_LARGE
from core.networks.runtime import converted_file, runner
from tests.support.pictures import reference_picture


@pytest.mark.parametrize(
    "network", [SIGLIP, SIGLIP_LARGE, DINOV2_SMALL, DINOV2_BASE, EFFICIENTNET], ids=lambda network: network.key
)
def test_each_network_agrees_with_its_publisher(real_networks, network):
    """The fixtures come from transformers and timm, by scripts/make_reference_outputs.py."""
    from core.networks import convert

    expected = unit(np.load(Path(__file__).parent / "fixtures" / f"{network.key}.npy"))
    pixels = reference_picture(SIDE, SIDE)
    in_keras = [output.numpy()[0] for output in convert.build(network)(pixels[None].astype(np.float32))]
    # SigLIP's publisher approximates GELU, and the difference grows with depth.
    np.testing.assert_allclose(unit(in_keras[0]), expected, atol=2e-3 if network == SIGLIP_LARGE else 5e-4)
    converted = runner(converted_file(network))(pixels)
    assert [output.shape for output in converted] == [output.shape for output in in_keras]
    assert [output.ndim == 1 for output in converted] == [name in VECTORS for name in network.outputs]
    assert unit(converted[0]) @ expected > 0.99


def test_a_network_converted_in_pieces_answers_as_the_whole(tmp_path):
    import keras

    from core.networks import convert
    from core.networks.blocks import CUT

    x = pixels = keras.Input((2, 2, 3))
    for number in range(2):
        x = keras.layers.Identity(name=f"{CUT}{number}")(keras.layers.Dense(4 + number, "tanh")(x))
    whole = keras.Model(pixels, [keras.layers.Dense(2)(x), keras.layers.Dense(3)(x)])
    convert.convert(lambda: whole, tmp_path / "net.tflite", "float32")
    assert len(list(tmp_path.glob("*.tflite"))) == 3
    picture = np.random.default_rng(0).normal(size=(2, 2, 3))
    for converted, expected in zip(runner(tmp_path / "net.tflite")(picture), whole(picture[None]), strict=True):
        np.testing.assert_allclose(converted, expected[0], atol=1e-5)
