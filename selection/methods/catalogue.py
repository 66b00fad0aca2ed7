"""Every method by its name: the built-in ones, and those that other packages bring.

Forms and commands read this without loading OpenCV.
"""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name

from selection.methods import Method
from selection.task import DEFAULT_METHOD, TaskError, TaskSpec

ENTRY_POINTS = "triselect.methods"


@dataclass(frozen=True, slots=True)
class Option:
    default: float
    low: float
    high: float
    meaning: str


@dataclass(frozen=True, slots=True)
class Entry:
    function: str  # As `module:function`, so that only a method that runs loads its libraries.
    summary: str
    options: Mapping[str, Option] = field(default_factory=dict)
    # For one that may compare all pairs. At its limit, each takes a few minutes on two cores.
    max_photos: int | None = None


BUILT_IN = {
    DEFAULT_METHOD: Entry(
        "selection.methods.triselect:choose",
        "The default: a verified match graph, and picks by what they add.",
    ),
    "paper": Entry(
        "selection.methods.paper:choose",
        "Tri-Select as published: lowest degree first, in each cluster.",
        {
            "sigma": Option(
                0.2, 0.01, 10, "Width of equation 6's kernel, on unit-length descriptors"
            ),
            "tau": Option(0.25, 0, 1, "Similarity from which two photos are joined by an edge"),
            "per_cluster": Option(0, 0, 1, "1 takes the budget from each cluster, as in section V"),
        },
        max_photos=500,
    ),
    "landmark-graph": Entry(
        "selection.methods.landmark_graph:choose",
        "The dominant photo of each group of matching photos.",
        {
            "min_matches": Option(5, 3, 1000, "Verified matches that join two photos (Mmin)"),
            "large_share": Option(
                0.15, 0, 1, "Share of the photos from which a component gives two"
            ),
            "descriptors_per_word": Option(80, 1, 10_000, "Sets the size of the visual vocabulary"),
            "matches_weight": Option(1, 0, 1, "Part of an edge's weight: verified matches"),
            "share_weight": Option(1, 0, 1, "Part of an edge's weight: matches per region"),
            "cosine_weight": Option(1, 0, 1, "Part of an edge's weight: cosine of the word counts"),
        },
        max_photos=500,
    ),
    "ptree": Entry(
        "selection.methods.ptree:choose",
        "After PicPick: one photo for each place, time, angle and look.",
        {
            "place_m": Option(30, 0, 1e7, "Metres within which two photos share a place"),
            "time_h": Option(24, 0, 1e6, "Hours within which two photos share a time"),
            "appearance": Option(0.35, 0, 1, "Colour distance within which two photos look alike"),
        },
        max_photos=20_000,
    ),
    "aspect": Entry(
        "selection.methods.aspect:choose",
        "After SmartPhoto: greedy coverage of bearings, from metadata alone.",
    ),
    "photonet": Entry(
        "selection.methods.photonet:choose",
        "After PhotoNet: farthest first, by place and colour.",
        {
            "place_weight": Option(0.5, 0, 1, "Weight of place against colour"),
            "least_distance": Option(0.15, 0, 1, "Distance within which a photo adds nothing"),
        },
        max_photos=20_000,
    ),
    "random": Entry(
        "selection.methods.random_pick:choose",
        "A seeded draw from the photos that pass the metadata filter.",
        {
            "seed": Option(0, 0, 1e9, "Another seed gives another draw"),
        },
    ),
}
OPTION_OWNERS = {name: method for method, entry in BUILT_IN.items() for name in entry.options}

_registered: dict[str, Entry] = {}


def register(function: str) -> None:
    """Makes `module:function` a method of that name, in this process. Raises `TaskError`.

    A task alone never imports code, as it may come from a stranger's file or from the web.
    """
    _registered[function] = _described(function)


def method_names() -> list[str]:
    return list({**BUILT_IN, **_installed(), **_registered})


def entry_of(method: str) -> Entry:
    """Raises `TaskError`."""
    if entry := BUILT_IN.get(method) or _registered.get(method):
        return entry
    if method not in _installed():
        raise TaskError("method", f"{method!r} is not one of {', '.join(method_names())}")
    return _described(_installed()[method])


def load_method(method: str) -> Method:
    function: Method = resolve_name(entry_of(method).function)
    return function


def option_values(task: TaskSpec) -> dict[str, float]:
    """The options of the task's method, with defaults filled in. Raises `TaskError`.

    Another method's options are checked and passed over, so that one task serves a comparison.
    """
    own = entry_of(task.method).options
    for name, value in task.method_options.items():
        option = own.get(name) or entry_of(owner_of(name)).options[name]
        if not option.low <= value <= option.high:
            problem = f"{name} must be between {option.low:g} and {option.high:g}, not {value:g}"
            raise TaskError("method_options", problem)
    return {name: task.method_options.get(name, each.default) for name, each in own.items()}


def check_size(method: str, photos: int) -> None:
    """Raises `TaskError` when `method` would take too long on that many photos."""
    if photos > (limit := entry_of(method).max_photos or photos):
        raise TaskError(
            "method",
            f"the {method} method takes at most {limit:,} photos, not {photos:,}. "
            f"Change to the default method, {DEFAULT_METHOD}, which has no limit",
        )


def owner_of(option: str) -> str:
    """The first method that has this option. Raises `TaskError`."""
    known: dict[str, Option] = {}
    for method in method_names():
        known |= entry_of(method).options
        if option in known:
            return method
    raise TaskError("method_options", f"{option!r} is not one of {', '.join(known)}")


@cache
def _installed() -> dict[str, str]:
    return {each.name: each.value for each in entry_points(group=ENTRY_POINTS)}


def _described(function: str) -> Entry:
    """A function from elsewhere describes itself, by its docstring and an optional `options`."""
    try:
        found = resolve_name(function)
    except Exception as error:  # Importing runs its author's code, which may raise anything.
        raise TaskError("method", f"{function} cannot be loaded: {error}") from error
    if not callable(found):
        raise TaskError("method", f"{function} is not a function")
    summary = (inspect.getdoc(found) or f"From {function}.").splitlines()[0]
    return Entry(function, summary, getattr(found, "options", {}))
