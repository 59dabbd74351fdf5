"""Pretrained networks. `published`, `weights` and `runtime` are light; the other modules import TensorFlow."""
