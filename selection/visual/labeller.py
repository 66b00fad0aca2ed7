"""Model-labels the people in photos, for the training scripts. It needs torch and transformers."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from selection.arrays import Floats
from selection.imaging import decode

LABELLER = "facebook/detr-resnet-50"
PERSON = 1  # Among the labeller's classes.
CLASSES = 91
# From timm's names for the ResNet's weights to transformers' own.
_RENAMES = (
    (r"model\.conv1\.", "model.embedder.embedder.convolution."),
    (r"model\.bn1\.", "model.embedder.embedder.normalization."),
    *((rf"layer{n + 1}\.(\d)\.", rf"encoder.stages.{n}.layers.\1.") for n in range(4)),
    *((rf"\.conv{n + 1}\.", f".layer.{n}.convolution.") for n in range(3)),
    *((rf"\.bn{n + 1}\.", f".layer.{n}.normalization.") for n in range(3)),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
)


def detected_people(
    paths: Sequence[Path], long_side_px: int
) -> Iterator[tuple[Image.Image, Floats, Floats]]:
    """Each photo at that size, (n, 4) boxes as fractions, and the chance that each is a person."""
    import torch

    detector = _detector()
    for path in paths:
        with path.open("rb") as file:
            image = ImageOps.contain(decode(file, long_side_px), (long_side_px, long_side_px))
        scaled = (np.asarray(image) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        with torch.inference_mode():
            found = detector(torch.tensor(scaled.transpose(2, 0, 1)[None], dtype=torch.float32))
        chances = found.logits[0].softmax(1)[:, PERSON].numpy()
        centres, sizes = np.hsplit(found.pred_boxes[0].numpy(), 2)
        yield image, np.hstack([centres - sizes / 2, centres + sizes / 2]).clip(0, 1), chances


def _detector() -> Any:
    """The published weights in transformers' own ResNet, which spares timm and torchvision."""
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file
    from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

    weights = {}
    for name, values in load_file(hf_hub_download(LABELLER, "model.safetensors")).items():
        for old, new in _RENAMES:
            name = re.sub(old, new, name)
        weights[name] = values
    config = DetrConfig(backbone_config=ResNetConfig(out_features=["stage4"]), num_labels=CLASSES)
    detector, loading = DetrForObjectDetection.from_pretrained(
        None, config=config, state_dict=weights, output_loading_info=True
    )
    if missing := loading["missing_keys"]:
        raise RuntimeError(f"{LABELLER} has no weights for {sorted(missing)}")
    return detector.eval()
