"""The pretrained networks, as data: whose they are and exactly which bytes we use."""

from dataclasses import dataclass

from .outputs import CONVOLUTIONAL, TRANSFORMER, Output

SIDE = 224  # every photo is squashed to this square, which beats padding and never cuts off nose or tail
DETR_SIZE = (768, 512)  # width and height; the finder needs more pixels, to see far aircraft
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Network:
    key: str
    title: str
    publisher: str
    architecture: str  # a builder in `core.networks.convert`
    repository: str  # on Hugging Face
    revision: str
    size: int  # bytes of the tensors that we use
    sha256: str  # of those bytes
    seconds_per_photo: float  # on the reference computer of `core.training.estimate`
    outputs: tuple[Output, ...] = TRANSFORMER  # in the order that its builder returns them
    prefix: str = ""  # only tensors whose names start with this are downloaded
    precision: str = "int8"
    text_aligned: bool = False  # its pooled vector was trained against captions, so it says most about what a thing is

    @property
    def version(self) -> str:
        """Changes whenever the network's output could, so that nothing stale is read from a cache."""
        return f"{self.key}-{self.revision[:8]}-{self.precision}-1"


SIGLIP = Network(
    key="siglip",
    title="SigLIP 2",
    publisher="Google",
    architecture="siglip",
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    size=371_536_896,
    sha256="18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5",
    seconds_per_photo=0.031,
    prefix="vision_model.",
    text_aligned=True,
)
SIGLIP_LARGE = Network(
    key="siglip_large",
    title="SigLIP 2 large",
    publisher="Google",
    architecture="siglip",
    repository="google/siglip2-large-patch16-256",
    revision="787800c8990e6f058423089178e718139608408c",
    size=1_263_824_896,
    sha256="cc5864747010ad88a793d3228d9ac093ca163f77e7ad66b5c94830bfe15a63da",
    seconds_per_photo=0.135,
    prefix="vision_model.",
    text_aligned=True,
)
DINOV2_SMALL = Network(
    key="dinov2_small",
    title="DINOv2 small",
    publisher="Meta",
    architecture="dinov2",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    size=88_226_304,
    sha256="b1820a25d8ef5e4c63a42f8f534586d66ec4b5e7d44c7c01598dff6b292c121e",
    seconds_per_photo=0.014,
)
DINOV2_BASE = Network(
    key="dinov2_base",
    title="DINOv2 base",
    publisher="Meta",
    architecture="dinov2_with_tokens",
    repository="facebook/dinov2-base",
    revision="f9e44c814b77203eaa57a6bdbbd535f21ede1415",
    size=346_321_920,
    sha256="100af5b9e996ec7970e51b5600dbef810f7bddf8d912546f94034e9456fab908",
    seconds_per_photo=0.04,
    outputs=(*TRANSFORMER, Output.TOKENS),
)
EFFICIENTNET = Network(
    key="efficientnet_b3",
    title="EfficientNetB3",
    publisher="Ross Wightman (timm)",
    architecture="efficientnet",
    repository="timm/efficientnet_b3.ra2_in1k",
    revision="0366a75518620e0f2077789202073759f2d61393",
    size=49_282_736,
    sha256="0b77574c212da16b2eb50718c3919478468b6a3ec3c1beb878ab0dbc1cbea405",
    seconds_per_photo=0.015,
    outputs=CONVOLUTIONAL,
    precision="float32",
)
DETR = Network(
    key="detr",
    title="DETR",
    publisher="Meta",
    architecture="detr",
    repository="facebook/detr-resnet-50",
    revision="1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    size=166_524_064,
    sha256="14266e44def25cd807100781438d4419a7936b62ba6a095572576a368f142eb7",
    seconds_per_photo=0.2,
    outputs=(Output.CLASSES, Output.BOXES),
)

NETWORKS = {network.key: network for network in (SIGLIP, SIGLIP_LARGE, DINOV2_SMALL, DINOV2_BASE, EFFICIENTNET, DETR)}
