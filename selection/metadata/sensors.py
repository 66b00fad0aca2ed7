"""What kind of camera took a photo."""

import re

from selection.metadata.tags import PhotoTags

_DRONE_MAKERS = ("dji", "autel", "parrot", "skydio")
_THERMAL_SOURCE = re.compile("infrared|lwir|thermal", re.IGNORECASE)
# Older models say it only in the name: DJI's _T and _R, and Autel's IRX_.
_THERMAL_NAME = re.compile(r"(DJI_.*_[TR]|IRX_.*)\.\w+", re.IGNORECASE)


def is_aerial(tags: PhotoTags) -> bool:
    return any(map(tags.has_maker, _DRONE_MAKERS))


def is_thermal(tags: PhotoTags, name: str) -> bool:
    sources = map(tags.text, ("dji:ImageSource", "skydio:CameraSource", "camera:BandName"))
    if any(map(_THERMAL_SOURCE.search, sources)):
        return True
    return is_aerial(tags) and bool(_THERMAL_NAME.fullmatch(name.rpartition("/")[2]))
