"""Where the pretrained model comes from, and running it.

`TRISELECT_MODEL` names a folder that holds it. Without that it is downloaded once, into the user's
data folder.
"""

import logging
import os
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from selection.file_hashes import hash_file

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
WEIGHTS_FILE = "model.safetensors"
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
SIDE_PX = 154  # 224 px tells subjects apart a little better, in over twice the time.
NETWORK_FILE = f"dinov2-small-{SIDE_PX}.onnx"

# ONNX Runtime reports to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

logger = logging.getLogger(__name__)
_loading = threading.Lock()


class ModelMissing(Exception):
    """The message says why, and what to do."""


def install(folder: Path | None = None) -> Path:
    """The network's file, built in `folder` or the user's data folder unless it is at hand."""
    named = Path(name) if (name := os.environ.get("TRISELECT_MODEL")) else None
    if named and not folder and (named / NETWORK_FILE).is_file():
        return named / NETWORK_FILE
    target = (folder or user_data_path("triselect", appauthor=False) / "model") / NETWORK_FILE
    if named and not (named / WEIGHTS_FILE).is_file() and not folder:
        raise ModelMissing(
            f"TRISELECT_MODEL is {named}, which holds neither {NETWORK_FILE} nor {WEIGHTS_FILE}"
        )
    if not target.is_file():
        weights = named / WEIGHTS_FILE if named and not folder else _downloaded()
        if hash_file(weights) != WEIGHTS_SHA256:
            raise ModelMissing(f"{weights} is damaged, or is not the {REPOSITORY} model")
        from selection.visual.network import write_network

        target.parent.mkdir(parents=True, exist_ok=True)
        write_network(weights, target, SIDE_PX)
    return target


def session() -> "InferenceSession | None":
    """One for the process, which threads share. None, with a warning, when there is no model."""
    with _loading:
        return _session()


@cache
def _session() -> "InferenceSession | None":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Photos are spread over the cores instead.
    try:
        return onnxruntime.InferenceSession(install(), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        logger.warning(
            "Selecting without the image model, so more photos stay unverified. %s", error
        )
        return None


def _downloaded() -> Path:
    from huggingface_hub import hf_hub_download

    logger.warning("Downloading the image model, %s (88 MB). This happens once.", REPOSITORY)
    try:
        return Path(hf_hub_download(REPOSITORY, WEIGHTS_FILE, revision=REVISION))
    except Exception as error:  # Its own errors, the HTTP client's and the disk's.
        raise ModelMissing(
            f"The image model could not be downloaded ({type(error).__name__}). Run `triselect "
            "fetch-model FOLDER` on a machine with internet, and set TRISELECT_MODEL to a copy of "
            "that folder."
        ) from error
