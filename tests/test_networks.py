from pathlib import Path

import numpy as np
import pytest

from core.models.head import unit
from core.networks.published import DINOV2_BASE, DINOV2_SMALL, EFFICIENTNET, SIDE, SIGLIP
from core.networks.runtime import converted_file, runner
from tests.pictures import reference_picture


@pytest.mark.parametrize("network", [SIGLIP, DINOV2_SMALL, DINOV2_BASE, EFFICIENTNET], ids=lambda network: network.key)
def test_each_network_agrees_with_its_publisher(real_networks, network):
    """The fixtures come from transformers and timm, by scripts/make_reference_outputs.py."""
    from core.networks import convert

    expected = unit(np.load(Path(__file__).parent / "fixtures" / f"{network.key}.npy"))
    pixels = reference_picture(SIDE, SIDE)
    in_keras = [output.numpy()[0] for output in convert.build(network)(pixels[None].astype(np.float32))]
    np.testing.assert_allclose(unit(in_keras[0]), expected, atol=5e-4)
    converted = runner(converted_file(network))(pixels)
    assert [output.shape for output in converted] == [output.shape for output in in_keras]
    assert unit(converted[0]) @ expected > 0.99
