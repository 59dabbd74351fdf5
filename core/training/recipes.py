"""The ways to train. A recipe is a row here and a `learn` function, which takes a Session and returns a Learned."""

from dataclasses import dataclass, replace
from typing import Any

from ..models.settings import Settings
from ..networks.published import DINOV2_BASE, DINOV2_SMALL, EFFICIENTNET, SIGLIP, SIGLIP_LARGE, Network


@dataclass(frozen=True)
class Recipe:
    defaults: Settings
    title: str
    summary: str
    method: str
    learn: str  # for `lazy.resolve`, so that only the worker imports it
    frozen: tuple[Network, ...] = ()  # networks that each photo goes through once
    starts_from: tuple[Network, ...] = ()  # networks whose weights it goes on training
    augmented_photos: int = 0  # how many training photos are read a second time, in other colours and sizes
    # Costs on the reference computer of `core.training.estimate`:
    seconds_per_step_photo: float = 0.00002  # one photo, in one epoch
    seconds_per_photo: float = 0  # to read one, where no frozen network's cost covers that
    seconds_per_megapixel: float = 0  # on top of that
    seconds_fixed: float = 6
    bytes_fixed: float = 1.7e9
    bytes_per_batch_photo: float = 0

    @property
    def key(self) -> str:
        return self.defaults.recipe

    def settings(self, **chosen: Any) -> Settings:
        """The defaults, except for what was chosen (None chooses nothing)."""
        return replace(self.defaults, **{name: value for name, value in chosen.items() if value is not None})


STANDARD = Recipe(
    Settings("standard", epochs=10, batch_size=32, learning_rate=0.003),
    title="Standard",
    summary="The best choice for most photos.",
    method="Two ready-trained networks, SigLIP 2 (Google) and DINOv2 (Meta), describe each photo once. "
    "A small Keras layer learns your classes from those descriptions.",
    learn="training.frozen:learn",
    frozen=(SIGLIP, DINOV2_SMALL),
)
QUICK = Recipe(
    replace(STANDARD.defaults, recipe="quick"),
    title="Quick",
    summary="A third of the wait, but less accurate.",
    method="As Standard, with DINOv2 (Meta) alone.",
    learn=STANDARD.learn,
    frozen=(DINOV2_SMALL,),
    bytes_fixed=1.3e9,
)
THOROUGH = Recipe(
    replace(STANDARD.defaults, recipe="thorough"),
    title="Thorough",
    summary="The fewest mistakes, for six times the wait.",
    method="As Standard, with larger networks and a second, varied view of the photos. Then it fine-tunes DINOv2's "
    "last block, and keeps that only if it does better on the validation photos.",
    learn="training.thorough:learn",
    frozen=(SIGLIP_LARGE, DINOV2_BASE),
    augmented_photos=1000,
    seconds_per_step_photo=0.003,
    seconds_fixed=60,
    bytes_fixed=4.5e9,
)
CLASSIC = Recipe(
    Settings("classic", epochs=20, batch_size=32, learning_rate=0.001),
    title="Classic",
    summary="The well-known EfficientNetB3 script. Slow, and needs thousands of photos.",
    method="Retrains every layer of EfficientNetB3, starting from the ImageNet weights that Ross Wightman trained "
    "for timm (not Keras's own).",
    learn="training.classic:learn",
    starts_from=(EFFICIENTNET,),
    seconds_per_step_photo=0.118,
    seconds_fixed=90,
    bytes_fixed=2.0e9,
    bytes_per_batch_photo=0.28e9,
)
SMALL_CNN = Recipe(
    Settings("small-cnn", epochs=18, batch_size=64, learning_rate=0.006),
    title="Small CNN",
    summary="Learns from nothing, to show how that goes. Needs thousands of photos.",
    method="Five blocks of convolution, ReLU and pooling, then a fully connected layer and softmax. It starts from "
    "random numbers, and sees each photo at 32 × 32 pixels.",
    learn="training.small_cnn:learn",
    seconds_per_step_photo=0.0007,
    seconds_per_photo=0.002,
    seconds_per_megapixel=0.008,
    seconds_fixed=12,
    bytes_fixed=1.0e9,
)

RECIPES = {recipe.key: recipe for recipe in (STANDARD, QUICK, THOROUGH, CLASSIC, SMALL_CNN)}
