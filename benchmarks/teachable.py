"""The Teachable Machine method, as a baseline: `python -m benchmarks.teachable DATASET`.

A frozen ImageNet CNN, averaged over its grid, under two dense layers with Teachable Machine's default settings. The
CNN is our EfficientNetB3 on LiteRT, which is stronger than its MobileNet. It learns from the training photos and is
scored on the test photos of the app's own split.
"""

import json
import sys

import keras
import numpy as np
import pandas as pd

from core.background.threads import in_order
from core.datasets import builtin
from core.datasets.dataset import open_dataset
from core.datasets.layouts import TEST, TRAIN
from core.embeddings.example import Example, examples_in
from core.networks import runtime
from core.networks.outputs import Output
from core.networks.published import EFFICIENTNET
from core.progress import quietly

UNITS, EPOCHS, BATCH, LEARNING_RATE = 100, 50, 16, 0.001


def read(examples: pd.DataFrame, classes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    def features(example: Example) -> np.ndarray:
        return np.asarray(runtime.run(EFFICIENTNET, example.pixels())[Output.GRID].mean(axis=(0, 1)))

    vectors = in_order(features, examples_in(examples))
    return np.stack(list(vectors)), pd.Index(classes).get_indexer(examples["label"])


def main() -> None:
    dataset = open_dataset(builtin.locate(sys.argv[1], quietly))
    keras.utils.set_random_seed(0)
    head = keras.Sequential([keras.layers.Dense(UNITS, "relu"), keras.layers.Dense(len(dataset.classes), "softmax")])
    head.compile(keras.optimizers.Adam(LEARNING_RATE), "sparse_categorical_crossentropy")
    head.fit(*read(dataset.part(TRAIN), dataset.classes), batch_size=BATCH, epochs=EPOCHS, verbose=0)
    features, targets = read(dataset.part(TEST), dataset.classes)
    print(json.dumps({"right": int((np.argmax(head(features), axis=1) == targets).sum()), "tested": len(targets)}))


if __name__ == "__main__":
    main()
