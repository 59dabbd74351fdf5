"""Record what the publishers' own implementations output for a generated picture, for the tests of our ports.

Run from the repository root, in a scratch environment with torch, transformers, timm and Pillow:

    python -m scripts.make_reference_outputs
"""

from pathlib import Path

import numpy as np
import timm
import torch
import transformers

from core.networks.published import (
    DETR,
    DETR_SIZE,
    DINOV2_BASE,
    DINOV2_SMALL,
    EFFICIENTNET,
    IMAGENET_MEAN,
    IMAGENET_STD,
    SIDE,
    SIGLIP,
    SIGLIP_LARGE,
    Network,
)
from tests.support.pictures import reference_picture


def tensor(pixels: np.ndarray, mean: tuple[float, ...], std: tuple[float, ...]) -> torch.Tensor:
    return torch.tensor((pixels / 255 - mean) / std, dtype=torch.float32).permute(2, 0, 1)[None]


def siglip(network: Network, pixels: np.ndarray) -> torch.Tensor:
    model = transformers.SiglipVisionModel.from_pretrained(network.repository, revision=network.revision)
    scaled = torch.nn.functional.interpolate(tensor(pixels, (0.5,), (0.5,)), model.config.image_size, mode="bilinear")
    return model(scaled).pooler_output


def dinov2(network: Network) -> torch.nn.Module:
    return transformers.Dinov2Model.from_pretrained(network.repository, revision=network.revision)


def detr_guesses() -> torch.Tensor:
    """Each guess's class probabilities, then its box."""
    detr = transformers.DetrForObjectDetection.from_pretrained(DETR.repository, revision=DETR.revision)
    guesses = detr(tensor(reference_picture(*DETR_SIZE), IMAGENET_MEAN, IMAGENET_STD))
    return torch.cat([guesses.logits.softmax(-1), guesses.pred_boxes], -1)


@torch.no_grad()
def main() -> None:
    pixels = reference_picture(SIDE, SIDE)
    imagenet = tensor(pixels, IMAGENET_MEAN, IMAGENET_STD)
    efficientnet = timm.create_model(f"hf-hub:{EFFICIENTNET.repository}@{EFFICIENTNET.revision}", pretrained=True)
    outputs = {
        SIGLIP.key: siglip(SIGLIP, pixels),
        SIGLIP_LARGE.key: siglip(SIGLIP_LARGE, pixels),
        DINOV2_SMALL.key: dinov2(DINOV2_SMALL)(imagenet).pooler_output,
        DINOV2_BASE.key: dinov2(DINOV2_BASE)(imagenet).pooler_output,
        EFFICIENTNET.key: efficientnet.eval().forward_features(imagenet).amax((2, 3)),
        DETR.key: detr_guesses(),
    }
    for key, output in outputs.items():
        np.save(Path("tests/fixtures") / f"{key}.npy", output[0].numpy())


if __name__ == "__main__":
    main()
