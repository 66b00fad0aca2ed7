"""KML, KMZ, GPX, GeoPackage and zipped shapefiles, as GeoJSON features in WGS 84."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZipFile

from selection.tables import apart, archives
from selection.tables.files import TableError, decoded

# No other driver is loaded, since some formats name other files or URLs for GDAL to open.
DRIVERS = ("LIBKML", "GPX", "GPKG", "ESRI Shapefile")
ALL_FOLDERS = "All folders"
_MAX_FILES = 100
_DAMAGED = "The map file is damaged, or is not KML, GPX, a GeoPackage or a shapefile"
_DAMAGED_ZIP = (
    "This is not a readable workbook or zip file. It may be cut short, or have a password"
)
_SHAPEFILE = b"\x00\x00\x27\x0a"
_SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")
_XML_ROOT = re.compile(rb"[\s\xef\xbb\xbf]*<(?:.*?<)??(?:\w+:)?(kml|gpx)[\s>]", re.DOTALL)
# A .dbf's header says where its records begin, and may name their code page.
_DBF_RECORDS_AT, _DBF_CODE_PAGE = slice(8, 10), slice(29, 30)
_NO_CODE_PAGE = (b"\x00", b"\x57")


@dataclass(frozen=True)
class Layer:
    """`encoding` is set if the file does not state its own. KML may hold all values as text."""

    features: list[dict[str, Any]]
    name: str
    names: tuple[str, ...]
    is_typed: bool
    encoding: str | None


def read(
    content: bytes,
    max_features: int,
    layer: str | None = None,
    epsg: int | None = None,
    encoding: str | None = None,
) -> Layer | None:
    """None for another kind of file. Raises `TableError`.

    With no `layer`, it is the first that has features; in KML, all folders together.
    """
    files, sources = _unpacked(content)
    if not sources:
        return None
    unstated = [name for name in sources if _lacks_code_page(name, files)]
    if unstated:
        records = (_records(files[_beside(name, ".dbf")]) for name in unstated)
        encoding = decoded(b" ".join(records), encoding)[1]
    found = apart.run(
        "selection.tables.with_gdal",
        files,
        _DAMAGED,
        {"GDAL_SKIP": _other_drivers()},
        sources=sources,
        encodings=dict.fromkeys(unstated, encoding),
        wanted=layer,
        epsg=epsg,
        max_features=max_features,
    )
    is_typed = not any(
        name.endswith(".kml") and b"SimpleField" not in files[name] for name in sources
    )
    names = tuple(found["names"])
    return Layer(found["features"], found["name"], names, is_typed, encoding if unstated else None)


@cache
def _other_drivers() -> str:
    import pyogrio  # Slow to load.

    return ",".join(name for name in pyogrio.list_drivers() if name not in DRIVERS)


def _unpacked(content: bytes) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files under names of our own, and what the user calls each that GDAL is to open."""
    if content.startswith(_SHAPEFILE):
        raise TableError("A .shp file is only a part. Zip it with its .dbf, .shx and .prj files")
    if suffix := _suffix_of(content):
        return {f"0{suffix}": content}, {f"0{suffix}": ""}
    if not archives.is_zip(content):
        return {}, {}
    with archives.opened(content, _DAMAGED_ZIP) as archive:
        if {"content.xml", "[Content_Types].xml"} & set(archive.namelist()):
            return {}, {}  # A workbook.
        return _members(archive)


def _members(archive: ZipFile) -> tuple[dict[str, bytes], dict[str, str]]:
    # A Mac packs a hidden twin of every file.
    names = {name.lower(): name for name in archive.namelist() if "/._" not in f"/{name}"}
    mains = [name for name in names if name.endswith((".shp", ".kml", ".gpx", ".gpkg"))]
    if not mains:
        raise TableError("The zip file holds no shapefile, KML, GPX or GeoPackage. Unpack it first")
    if len(mains) > _MAX_FILES:
        raise TableError(f"The zip file holds too many map files: the limit is {_MAX_FILES}")
    files, sources = {}, {}
    for number, name in enumerate(mains):
        content = archive.read(names[name])
        own_name = f"{number}{_suffix_of(content)}"
        if own_name == str(number):
            raise TableError(f"{names[name][-60:]} in the zip file is damaged")
        files[own_name], sources[own_name] = content, PurePosixPath(names[name]).stem
        for suffix in _SHAPEFILE_PARTS if own_name.endswith(".shp") else ():
            if part := names.get(_beside(name, suffix)):
                files[_beside(own_name, suffix)] = archive.read(part)
    return files, sources


def _suffix_of(content: bytes) -> str:
    if content.startswith(b"SQLite format 3\0"):
        return ".gpkg"
    if content.startswith(_SHAPEFILE):
        return ".shp"
    root = _XML_ROOT.match(content[:4096])
    return f".{root[1].decode()}" if root else ""


def _beside(name: str, suffix: str) -> str:
    return name.rpartition(".")[0] + suffix


def _lacks_code_page(name: str, files: dict[str, bytes]) -> bool:
    table = files.get(_beside(name, ".dbf"), b"")
    return _beside(name, ".cpg") not in files and table[_DBF_CODE_PAGE] in _NO_CODE_PAGE


def _records(table: bytes) -> bytes:
    start = int.from_bytes(table[_DBF_RECORDS_AT], "little")
    return b" ".join(table[start:].replace(b"\0", b" ").rstrip(b"\x1a").split())
