"""One view of a photo's EXIF and XMP tags, whatever types the writer chose for them."""

import math
import re
from contextlib import suppress
from xml.parsers import expat

from selection.metadata.containers import Container

# Makers are told by namespace: Make may say Hasselblad on a DJI drone, and prefixes are free.
_NAMESPACES = {
    "dji.com/drone-dji": "dji",
    "parrot.com/drone-parrot": "parrot",
    "skydio.com": "skydio",
    "autelrobotics.com": "autel",
    "pix4d.com/camera": "camera",
    "ns.google.com/photos/1.0/panorama": "pano",
    "ns.adobe.com/exif/": "exif",
    "cipa.jp/exif/": "exif",
    "ns.adobe.com/tiff/": "exif",
    "ns.adobe.com/photoshop/": "photoshop",
    "ns.adobe.com/xap/1.0/": "xmp",
}
_PREFIXES = {
    "drone-dji": "dji",
    "drone-parrot": "parrot",
    "drone-skydio": "skydio",
    "drone": "autel",
    "Camera": "camera",
    "GPano": "pano",
}
_MAX_XMP_ELEMENTS = 20_000


class PhotoTags:
    """EXIF tags go by their names, and XMP ones by `maker:Name` or `maker:Outer/Inner`."""

    def __init__(self, container: Container) -> None:
        self._xmp = _XmpReader().read(container.xmp) if container.xmp else {}
        self._exif = container.exif

    def text(self, name: str) -> str:
        value = self._exif.get(name)
        if isinstance(value, bytes):
            return value.partition(b"\0")[0].decode("latin-1").strip()
        return self._xmp.get(name if ":" in name else f"exif:{name}", "")

    def numbers(self, name: str) -> tuple[float, ...]:
        """NaN stands for 0/0."""
        value = self._exif.get(name)
        if isinstance(value, tuple):
            return value
        if isinstance(value, bytes) and len(value) == 1 and not value.isdigit():
            return (value[0],)
        if not (text := self.text(name)):
            return ()
        try:
            return tuple(map(_fraction, re.split("[,: ]+", text.rstrip("NSEW "), maxsplit=3)))
        except ValueError:
            return ()

    def number(self, *names: str, low: float = -1e5, high: float = 1e5) -> float | None:
        """The first of these tags that holds a number in range."""
        for name in names:
            if (values := self.numbers(name)) and low <= values[0] <= high:
                return float(values[0])
        return None

    def has_maker(self, maker: str) -> bool:
        return any(name.startswith(f"{maker}:") for name in self._xmp)

    @property
    def orientation(self) -> int:
        return int(self.number("Orientation", low=1, high=8) or 1)


def _fraction(text: str) -> float:
    top, _, bottom = text.partition("/")
    return float(top) / divisor if (divisor := float(bottom or 1)) else math.nan


class _XmpReader:
    """Flattens attributes and elements alike, and keeps what came before any fault in the XML."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._makers = dict(_PREFIXES)
        self._paths = [""]
        self._elements = 0

    def read(self, packet: bytes) -> dict[str, str]:
        # Namespaces are resolved here, since drones use prefixes that they never declare.
        parser = expat.ParserCreate("latin-1")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._paths.pop()
        parser.CharacterDataHandler = lambda text: self._keep(self._paths[-1], text)
        parser.StartDoctypeDeclHandler = self._stop
        start = re.search(rb"<[^?]", packet)
        with suppress(expat.ExpatError):
            parser.Parse(packet[start.start() if start else 0 :].replace(b"\0", b""), True)
        return self._values

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > _MAX_XMP_ELEMENTS:
            self._stop()
        for key, uri in attributes.items():
            if key.startswith("xmlns:"):
                for part, maker in _NAMESPACES.items():
                    if part in uri.lower() and not (maker == "xmp" and not uri.endswith(part)):
                        self._makers[key[6:]] = maker
        path = self._within(self._paths[-1], name)
        self._paths.append(path)
        for key, value in attributes.items():
            if not key.startswith(("xml", "rdf:", "x:")):
                self._keep(self._within(path, key), value)

    def _within(self, parent: str, name: str) -> str:
        prefix, _, local = name.rpartition(":")
        if prefix in ("rdf", "x"):
            return parent
        path = f"{parent}/{local}" if parent else f"{self._makers.get(prefix, prefix)}:{local}"
        return path[:200]

    def _keep(self, path: str, text: str) -> None:
        if text := text.strip():
            self._values.setdefault(path, text[:200])

    def _stop(self, *_: object) -> None:
        raise expat.ExpatError
