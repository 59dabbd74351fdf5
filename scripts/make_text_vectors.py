"""Rebuild the ready-made model's text vectors after a change to anything in core/catalogue. It takes a few minutes.

Run from the repository root, in a scratch environment with torch and transformers:

    python -m scripts.make_text_vectors
"""

import numpy as np
import torch
import transformers
from safetensors.numpy import save_file

from core.catalogue import prompts
from core.catalogue.vectors import VECTORS_FILE
from core.networks.published import SIGLIP

TOKENS = 64  # SigLIP reads its answer off the last place, so the padding must be as it was in training


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


@torch.no_grad()
def main() -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    tower = transformers.SiglipTextModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)

    def embed(sentences: list[str]) -> np.ndarray:
        tokens = tokenizer(sentences, padding="max_length", max_length=TOKENS, return_tensors="pt")
        return unit(tower(tokens.input_ids).pooler_output.numpy())

    vectors = {
        "types": unit(np.stack([embed(sentences).mean(axis=0) for sentences in prompts.type_prompts()])),
        "other": embed(prompts.other_prompts()),
    }
    halved = {name: rows.astype(np.float16) for name, rows in vectors.items()}
    save_file(halved, VECTORS_FILE, metadata={"digest": prompts.digest()})


if __name__ == "__main__":
    main()
