"""What a vector tile's features are, in the schemas of Protomaps, OpenMapTiles and Shortbread.

Each names its layers and keys in its own way, but the values mostly come from OpenStreetMap.
"""

from collections.abc import Mapping
from enum import Enum, auto


class Kind(Enum):
    GREEN = auto()
    CAMPUS = auto()
    WATER = auto()
    STREAM = auto()
    BUILDING = auto()
    BORDER = auto()
    RAIL = auto()
    PATH = auto()
    LANE = auto()
    STREET = auto()
    MAIN_ROAD = auto()
    MOTORWAY = auto()
    STREET_NAME = auto()  # A line that only carries a name.
    CITY = auto()
    TOWN = auto()
    DISTRICT = auto()


def _each(kind: Kind | None, words: str) -> dict[str, Kind | None]:
    return dict.fromkeys(words.split(), kind)


# The more exact keys come first.
_KEYS = ("highway", "railway", "place", "kind_detail", "subclass", "class", "kind", "pmap:kind")
_LAND_KEYS = (*_KEYS, "landuse", "leisure", "natural")
_ROADS = (
    _each(Kind.MOTORWAY, "motorway trunk highway")
    | _each(Kind.MAIN_ROAD, "primary secondary tertiary major_road medium_road runway")
    | _each(Kind.LANE, "service track taxiway")
    | _each(Kind.STREET, "residential unclassified living_street pedestrian minor minor_road")
    | _each(Kind.PATH, "path footway cycleway steps bridleway other")
    | _each(Kind.RAIL, "rail railway light_rail narrow_gauge tram")
    | _each(None, "ferry aerialway subway sidewalk crossing corridor platform proposed")
)
_LAND = _each(
    Kind.GREEN,
    "park garden forest wood grass grassland meadow scrub cemetery pitch playground golf_course"
    " recreation_ground village_green allotments orchard vineyard wetland",
) | _each(Kind.CAMPUS, "school university college hospital")
_PLACES = (
    _each(Kind.CITY, "country capital state_capital city")
    | _each(Kind.TOWN, "town village locality")
    | _each(Kind.DISTRICT, "hamlet suburb quarter neighbourhood macrohood")
)
_ROAD_LAYERS = {"roads", "road", "transportation", "streets", "transit"}
_NAME_LAYERS = {"transportation_name", "street_labels"}
_LAND_LAYERS = {"landuse", "landcover", "natural", "land", "sites"}
_WATER_LAYERS = {"water", "ocean", "water_polygons", "waterway", "water_lines", "physical_line"}
_PLACE_LAYERS = {"places", "place", "place_labels", "place_label"}
_BORDER_LAYERS = {"boundaries", "boundary"}


def kind_of(layer: str, dimensions: int, properties: Mapping[str, object]) -> Kind | None:
    """`dimensions` is 0 for a point, 1 for a line and 2 for an area. None is not drawn."""
    layer = layer.lower()
    if dimensions == 0:
        return _look_up(_PLACES, properties, _KEYS) if layer in _PLACE_LAYERS else None
    if layer in _WATER_LAYERS:
        return Kind.WATER if dimensions == 2 else Kind.STREAM
    if dimensions == 2:
        if "building" in layer or "footprint" in layer:
            return None if properties.get("kind") == "building_part" else Kind.BUILDING
        return _look_up(_LAND, properties, _LAND_KEYS) if layer in _LAND_LAYERS else None
    if layer in _ROAD_LAYERS:
        return _look_up(_ROADS, properties, _KEYS, Kind.STREET)
    if layer in _NAME_LAYERS:
        return Kind.STREET_NAME
    return Kind.BORDER if layer in _BORDER_LAYERS else None


def is_known(layer: str) -> bool:
    return layer.lower() in _ROAD_LAYERS | _LAND_LAYERS | _WATER_LAYERS | {"earth", "park"}


def plain_kind(dimensions: int) -> Kind | None:
    """For a map of somebody's own data, in no known schema: areas are footprints, lines lanes."""
    return (None, Kind.LANE, Kind.BUILDING)[dimensions]


def _look_up(
    kinds: dict[str, Kind | None],
    properties: Mapping[str, object],
    keys: tuple[str, ...],
    default: Kind | None = None,
) -> Kind | None:
    values = (str(properties.get(key)).removesuffix("_link") for key in keys)
    return next((kinds[value] for value in values if value in kinds), default)
