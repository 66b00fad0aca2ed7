"""HEIC and AVIF (ISO 23008-12): boxes that list items, their properties and where they lie."""

from collections.abc import Iterator

from selection.metadata.containers.base import MAX_TAG_BYTES, Bytes, Container, OutOfBytes
from selection.metadata.containers.tiff import read_exif
from selection.metadata.refusals import DAMAGED, OTHER_FORMAT, RAW, VIDEO, UnreadablePhoto

_AVIF_BRANDS = {b"avif", b"avis"}
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"mif2", b"msf1"}

Extents = list[tuple[int, int]]


class _Box:
    """A cursor over one box's content."""

    def __init__(self, data: Bytes, kind: bytes, start: int, end: int) -> None:
        self.data, self.kind, self.at, self.end = data, kind, start, end

    def take(self, length: int) -> bytes:
        if self.at + length > self.end:
            raise UnreadablePhoto(DAMAGED)
        self.at += length
        return self.data.read(self.at - length, length)

    def number(self, length: int) -> int:
        return int.from_bytes(self.take(length))

    def version(self) -> int:
        return self.take(4)[0]

    def children(self) -> Iterator["_Box"]:
        while self.at + 8 <= self.end:
            start, length, kind = self.at, self.number(4), self.take(4)
            end = start + (self.number(8) if length == 1 else length or self.end - start)
            if end < self.at:
                raise UnreadablePhoto(DAMAGED)
            yield _Box(self.data, kind, self.at, end)
            self.at = end


def scan(data: Bytes) -> Container:
    listed = data.read(8, min(max(data.unpack(">I", 0)[0] - 8, 4), 256))
    brands = {listed[start : start + 4] for start in range(0, len(listed), 4)}
    if not brands & (_AVIF_BRANDS | _HEIC_BRANDS):
        raise UnreadablePhoto(RAW if b"crx " in brands else VIDEO)
    found = Container("avif" if brands & _AVIF_BRANDS else "heic")
    boxes = _meta_boxes(data)
    if not {b"pitm", b"iinf", b"iloc", b"iprp"} <= boxes.keys():
        raise UnreadablePhoto(DAMAGED)
    primary = boxes[b"pitm"].number(4 if boxes[b"pitm"].version() else 2)
    found.width_px, found.height_px = _upright_size(_properties(boxes[b"iprp"], primary))
    places = _places(boxes[b"iloc"], boxes[b"idat"].at if b"idat" in boxes else 0)
    data.must_reach(max((sum(each) for extents in places.values() for each in extents), default=0))
    described = _described_items(boxes[b"iref"]) if b"iref" in boxes else {}
    tagged: dict[bytes, Extents] = {}
    for item, kind in _item_kinds(boxes[b"iinf"]):
        if item == primary and kind in (b"avc1", b"vvc1", b"j2k1"):
            raise UnreadablePhoto(OTHER_FORMAT)
        # Depth and gain maps have tags of their own.
        if item in places and primary in described.get(item, [primary]):
            tagged.setdefault(kind, places[item])
    block = _content(data, tagged.get(b"Exif", []))
    found.exif = read_exif(block[4 + int.from_bytes(block[:4]) :]) or read_exif(block)
    found.exif["Orientation"] = (1,)  # The container's own turn is the one that counts.
    found.xmp = _content(data, tagged.get(b"mime", []))
    return found


def _meta_boxes(data: Bytes) -> dict[bytes, _Box]:
    for box in _Box(data, b"", 0, data.size if data.is_whole else 2**63).children():
        if box.kind == b"moov":
            raise UnreadablePhoto(VIDEO)
        if box.kind == b"meta":
            data.must_reach(box.end)
            box.version()
            return {child.kind: child for child in box.children()}
    raise OutOfBytes


def _properties(box: _Box, wanted_item: int) -> list[_Box]:
    listed: list[_Box] = []
    indexes: list[int] = []
    for child in box.children():
        if child.kind == b"ipco":
            listed = list(child.children())
        elif child.kind == b"ipma":
            header = child.take(4)
            width, mask = (2, 0x7FFF) if header[3] & 1 else (1, 0x7F)
            for _ in range(child.number(4)):
                item = child.number(4 if header[0] else 2)
                own = [child.number(width) & mask for _ in range(child.number(1))]
                indexes += own if item == wanted_item else []
    return [listed[index - 1] for index in dict.fromkeys(indexes) if 0 < index <= len(listed)]


def _upright_size(properties: list[_Box]) -> tuple[int, int]:
    width = height = 0
    for box in sorted(properties, key=lambda each: each.kind != b"ispe"):
        if box.kind == b"ispe":
            box.version()
            width, height = box.number(4), box.number(4)
        elif box.kind == b"clap":
            width = min(width, round(box.number(4) / (box.number(4) or 1)))
            height = min(height, round(box.number(4) / (box.number(4) or 1)))
        elif box.kind == b"irot" and box.number(1) & 1:
            width, height = height, width
    return width, height


def _places(box: _Box, inline_start: int) -> dict[int, Extents]:
    version = box.version()
    offset_size, length_size = divmod(box.number(1), 16)
    base_size, index_size = divmod(box.number(1), 16)
    id_size = 4 if version == 2 else 2
    places: dict[int, Extents] = {}
    for _ in range(box.number(id_size)):
        item = box.number(id_size)
        is_inline = version > 0 and box.number(2) & 0xF == 1
        box.take(2)
        base = box.number(base_size) + (inline_start if is_inline else 0)
        places[item] = []
        for _ in range(box.number(2)):
            box.take(index_size if version else 0)
            places[item].append((base + box.number(offset_size), box.number(length_size)))
    return places


def _item_kinds(box: _Box) -> Iterator[tuple[int, bytes]]:
    box.take(4 if box.version() else 2)
    for entry in box.children():
        if (version := entry.version()) >= 2:
            item = entry.number(2 if version == 2 else 4)
            yield item, entry.take(6)[2:]


def _described_items(box: _Box) -> dict[int, list[int]]:
    id_size = 4 if box.version() else 2
    return {
        link.number(id_size): [link.number(id_size) for _ in range(link.number(2))]
        for link in box.children()
        if link.kind == b"cdsc"
    }


def _content(data: Bytes, extents: Extents) -> bytes:
    if sum(length for _, length in extents) > MAX_TAG_BYTES:
        return b""
    return b"".join(data.read(*extent) for extent in extents)
