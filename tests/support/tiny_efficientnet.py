"""EfficientNet with two of its blocks, for tests that would otherwise spend their time building the other 24."""


def shrink_efficientnet(monkeypatch):
    import keras
    from keras.src.applications.efficientnet import DEFAULT_BLOCKS_ARGS, EfficientNet

    blocks = [block | {"repeats": 1} for block in DEFAULT_BLOCKS_ARGS[:2]]
    monkeypatch.setattr(
        keras.applications,
        "EfficientNetB3",
        lambda **options: EfficientNet(
            0.25, 1.0, 224, blocks_args=blocks, name="efficientnetb3", weights_name="b3", **options
        ),
    )
