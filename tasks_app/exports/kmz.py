"""Tasks and photos for Google Earth, with the pictures inside the file.

A balloon is HTML within XML, so users' words in it are escaped twice: once for each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from django.utils.html import format_html, format_html_join

from tasks_app.exports.contents import Export, photo_feature
from tasks_app.exports.layers import Feature, Geometry, Layer, as_words, fit_for_xml
from tasks_app.exports.pictures import pictures_of
from tasks_app.exports.task_table import Target
from tasks_app.exports.zipping import Member, zipped
from tasks_app.services.base.files import Rendition
from tasks_app.services.campaigns.breakdowns import (
    COVERAGE_GROUPS,
    breakdown,
    grade_field,
    value_text,
)
from tasks_app.services.findings import forms
from tasks_app.services.results.progress import task_name

# Past this many photos, the pictures are the small ones, or the file would be too large to open.
MAX_LARGE_PICTURES = 300
KML_TYPES: dict[type, str] = {int: "int", float: "double", bool: "bool"}
_OPENING = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2">\n'
    b"<Document>\n"
)


@dataclass(frozen=True)
class _Shown:
    path: str
    credit: str


def stream(export: Export) -> Iterator[bytes]:
    return zipped(_members(export))


def _members(export: Export) -> Iterator[Member]:
    """The pictures come first, so that the document names only those that are there."""
    is_many = export.photos().count() > MAX_LARGE_PICTURES
    shown: dict[str, _Shown] = {}
    picks: dict[str | None, list[_Shown]] = defaultdict(list)
    for each in pictures_of(export, Rendition.THUMBNAIL if is_many else Rendition.LARGE):
        if each.jpeg:
            row = each.row
            credit = f"{row.credit or 'Anonymous'}, {row.licence}"
            shown[row.id] = _Shown(f"pictures/{row.id}.jpg", credit)
            if row.rank:
                picks[row.task_id].append(shown[row.id])
            yield Member(shown[row.id].path, [each.jpeg])
    yield Member("doc.kml", _document(export, shown, picks), is_text=True)


def _document(
    export: Export, shown: dict[str, _Shown], picks: dict[str | None, list[_Shown]]
) -> Iterator[bytes]:
    tasks, photos = export.tasks_layer(), export.photos_layer()
    colours = _colours(export)
    yield _OPENING + _xml(_text(None, "name", export.scope.title))
    yield from (_xml(_style(colour)) for colour in sorted({*colours, "#ffffff"}))
    yield from (_xml(_schema(layer)) for layer in (tasks, photos))
    yield b"<Folder><name>tasks</name>\n"
    for target, feature, colour in zip(export.targets, tasks.features, colours, strict=True):
        name = task_name(target.task)
        balloon = _balloon(name, _facts(target), picks[str(target.task.pk)])
        yield _xml(_placemark(tasks, feature, name, balloon, colour))
    yield b"</Folder>\n<Folder><name>photos</name>\n"
    for row in export.rows():
        facts = [("Task", row.task_title), ("Taken", row.taken_at), ("Notes", row.notes)]
        balloon = _balloon(row.name, facts, [shown[row.id]] if row.id in shown else [])
        yield _xml(_placemark(photos, photo_feature(row), row.name, balloon, "#ffffff"))
    yield b"</Folder>\n</Document>\n</kml>\n"


def _colours(export: Export) -> list[str]:
    """Each task's, as the board first shows it."""
    field = grade_field(forms.questions_of(export.scope))
    if field is None:
        return [COVERAGE_GROUPS[each.stage].colour for each in export.tasks]
    found = breakdown(field, [each.value_of(field) for each in export.targets])
    return [found.group_of(row).colour for row in range(len(found.rows))]


def _facts(target: Target) -> list[tuple[str, object]]:
    labels = {each["key"]: each["label"] for each in target.task.questions}
    answers = [(labels.get(key, key), value) for key, value in target.assessment.answers.items()]
    coverage = ("Coverage", target.progress.coverage.headline)
    return [*answers, coverage, *target.task.attributes.items()]


def _balloon(name: str, facts: Iterable[tuple[str, object]], pictures: Sequence[_Shown]) -> str:
    rows = ((label, value_text(value)) for label, value in facts if value is not None)
    images = ((each.path, each.credit) for each in pictures)
    return format_html(
        "<h3>{}</h3><table>{}</table>{}",
        name,
        format_html_join("", '<tr><th align="left">{}</th><td>{}</td></tr>', rows),
        format_html_join("", '<p><img src="{}" width="400"/><br/>{}</p>', images),
    )


def _style(colour: str) -> Element:
    style = Element("Style", id=f"c{colour[1:]}")
    blue_green_red = colour[5:7] + colour[3:5] + colour[1:3]
    _text(SubElement(style, "IconStyle"), "color", f"ff{blue_green_red}")
    _text(SubElement(style, "LabelStyle"), "scale", 0)
    _text(line := SubElement(style, "LineStyle"), "color", f"ff{blue_green_red}")
    _text(line, "width", 3)
    _text(SubElement(style, "PolyStyle"), "color", f"99{blue_green_red}")
    # The default balloon would show the name as HTML.
    _text(SubElement(style, "BalloonStyle"), "text", "$[description]")
    return style


def _schema(layer: Layer) -> Element:
    schema = Element("Schema", name=layer.name, id=f"{layer.name}-columns")
    for name, kind in layer.columns.items():
        SubElement(schema, "SimpleField", name=name, type=KML_TYPES.get(kind, "string"))
    return schema


def _placemark(layer: Layer, feature: Feature, name: str, balloon: str, colour: str) -> Element:
    placemark = Element("Placemark")
    for tag, text in (("name", name), ("description", balloon), ("styleUrl", f"#c{colour[1:]}")):
        _text(placemark, tag, text)
    extended = SubElement(placemark, "ExtendedData")
    data = SubElement(extended, "SchemaData", schemaUrl=f"#{layer.name}-columns")
    for column, value in feature.values.items():
        if value is not None:
            _text(data, "SimpleData", as_words(value)).set("name", column)
    if feature.geometry:
        _add_geometry(placemark, feature.geometry)
    return placemark


def _add_geometry(parent: Element, geometry: Geometry) -> None:
    kind, coordinates = geometry["type"], geometry["coordinates"]
    if kind.startswith("Multi"):
        parts = SubElement(parent, "MultiGeometry")
        for part in coordinates:
            _add_geometry(parts, {"type": kind.removeprefix("Multi"), "coordinates": part})
    elif kind == "Polygon":
        polygon = SubElement(parent, kind)
        for at, ring in enumerate(coordinates):
            boundary = SubElement(polygon, "innerBoundaryIs" if at else "outerBoundaryIs")
            _add_path(SubElement(boundary, "LinearRing"), ring)
    else:
        _add_path(SubElement(parent, kind), [coordinates] if kind == "Point" else coordinates)


def _add_path(parent: Element, corners: Iterable[Any]) -> None:
    _text(parent, "coordinates", " ".join(f"{lon},{lat}" for lon, lat in corners))


def _text(parent: Element | None, tag: str, text: object) -> Element:
    element = Element(tag) if parent is None else SubElement(parent, tag)
    element.text = str(text)
    return element


def _xml(element: Element) -> bytes:
    return fit_for_xml(tostring(element, "unicode") + "\n").encode()
