"""Where a photo lies in the ZIP."""

from selection.file_names import COPY_SUFFIX


def image_path(folder: str, name: str) -> str:
    return f"{folder}images/{name}"


def jpeg_path(folder: str, name: str) -> str:
    """For a re-encoded copy, whatever the original's format."""
    is_jpeg = name.lower().endswith((COPY_SUFFIX, ".jpeg"))
    return image_path(folder, name if is_jpeg else name + COPY_SUFFIX)


def original_path(folder: str, name: str, *, is_copied: bool) -> str:
    if is_copied:
        return f"{folder}originals/{name.removesuffix(COPY_SUFFIX)}"
    return image_path(folder, name)
