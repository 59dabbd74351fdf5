"""Random weights under the publishers' names, so small that the real code trains and exports in seconds, offline."""

import numpy as np
from safetensors.numpy import save_file

from core.networks import convert
from core.networks.published import DINOV2_BASE, DINOV2_SMALL, SIGLIP, SIGLIP_LARGE
from core.networks.transformer import DINOV2_BLOCK, SIGLIP_BLOCK
from core.networks.weights import weights_file

WIDTH, PATCH, DEPTH = 64, 32, 2


def install():
    """Into the cache that PLANESPOTTER_CACHE names."""
    layouts = {SIGLIP: _siglip(7), SIGLIP_LARGE: _siglip(8), DINOV2_SMALL: _dinov2(), DINOV2_BASE: _dinov2()}
    for network, shapes in layouts.items():
        random = np.random.default_rng(0)
        tensors = {
            network.prefix + name: random.normal("norm" in name and "weight" in name, 0.05, shape).astype(np.float32)
            for name, shape in shapes.items()
        }
        save_file(tensors, weights_file(network))
        convert.prepare(network)


def _layers(prefix, dense=(), norms=()):
    shapes = {f"{prefix}{name}.bias": (WIDTH,) for name in (*dense, *norms)}
    shapes |= {f"{prefix}{name}.weight": (WIDTH, WIDTH) for name in dense}
    return shapes | {f"{prefix}{name}.weight": (WIDTH,) for name in norms}


def _body(patches, blocks, names):
    shapes = {f"{patches}.weight": (WIDTH, 3, PATCH, PATCH), f"{patches}.bias": (WIDTH,)}
    for index in range(DEPTH):
        shapes |= _layers(f"{blocks}.{index}.", (*names.attention, "mlp.fc1", "mlp.fc2"), names.norms)
    return shapes


def _siglip(across):
    return (
        _body("embeddings.patch_embedding", "encoder.layers", SIGLIP_BLOCK)
        | _layers("", ("head.attention.out_proj", "head.mlp.fc1", "head.mlp.fc2"), ("post_layernorm", "head.layernorm"))
        | {"embeddings.position_embedding.weight": (across**2, WIDTH), "head.probe": (1, 1, WIDTH)}
        | {"head.attention.in_proj_weight": (3 * WIDTH, WIDTH), "head.attention.in_proj_bias": (3 * WIDTH,)}
    )


def _dinov2():
    return (
        _body("embeddings.patch_embeddings.projection", "encoder.layer", DINOV2_BLOCK)
        | _layers("", norms=("layernorm",))
        | {"embeddings.position_embeddings": (1, 1 + 81, WIDTH), "embeddings.cls_token": (1, 1, WIDTH)}
        | {f"encoder.layer.{index}.layer_scale{n}.lambda1": (WIDTH,) for index in range(DEPTH) for n in (1, 2)}
    )
