"""Each method's options and size limit. Forms and commands read these without loading OpenCV."""

from dataclasses import dataclass

from selection.task import TaskError, TaskSpec


@dataclass(frozen=True, slots=True)
class Option:
    default: float
    low: float
    high: float
    meaning: str


METHOD_OPTIONS: dict[str, dict[str, Option]] = {
    "paper": {
        "sigma": Option(0.2, 0.01, 10, "Width of equation 6's kernel, on unit-length descriptors"),
        "tau": Option(0.25, 0, 1, "Similarity from which two photos are joined by an edge"),
    },
    "landmark-graph": {
        "min_matches": Option(5, 3, 1000, "Verified matches that join two photos (Mmin)"),
        "large_share": Option(0.15, 0, 1, "Share of the photos from which a component gives two"),
        "descriptors_per_word": Option(80, 1, 10_000, "Sets the size of the visual vocabulary"),
        "matches_weight": Option(1, 0, 1, "Part of an edge's weight: verified matches"),
        "share_weight": Option(1, 0, 1, "Part of an edge's weight: matches per region"),
        "cosine_weight": Option(1, 0, 1, "Part of an edge's weight: cosine of the word counts"),
    },
    "ptree": {
        "place_m": Option(30, 0, 1e7, "Metres within which two photos share a place"),
        "time_h": Option(24, 0, 1e6, "Hours within which two photos share a time"),
        "appearance": Option(0.35, 0, 1, "Colour distance within which two photos look alike"),
    },
    "photonet": {
        "place_weight": Option(0.5, 0, 1, "Weight of place against colour"),
        "least_distance": Option(0.15, 0, 1, "Distance within which a photo adds nothing"),
    },
    "random": {
        "seed": Option(0, 0, 1e9, "Another seed gives another draw"),
    },
}
OPTION_OWNERS = {name: method for method, options in METHOD_OPTIONS.items() for name in options}

# These may compare all pairs. At its limit, each takes up to a few minutes on two cores.
MAX_PHOTOS = {"paper": 500, "landmark-graph": 500, "ptree": 20_000, "photonet": 20_000}


def option_values(task: TaskSpec) -> dict[str, float]:
    """The options of the task's method, with defaults filled in. Raises `TaskError`.

    Another method's options are checked and passed over, so that one task serves a comparison.
    """
    for name, value in task.method_options.items():
        if name not in OPTION_OWNERS:
            raise TaskError("method_options", f"{name!r} is not one of {', '.join(OPTION_OWNERS)}")
        option = METHOD_OPTIONS[OPTION_OWNERS[name]][name]
        if not option.low <= value <= option.high:
            problem = f"{name} must be between {option.low:g} and {option.high:g}, not {value:g}"
            raise TaskError("method_options", problem)
    options = METHOD_OPTIONS.get(task.method, {})
    return {name: task.method_options.get(name, each.default) for name, each in options.items()}


def check_size(method: str, photos: int) -> None:
    """Raises `TaskError` when `method` would take too long on that many photos."""
    if photos > (limit := MAX_PHOTOS.get(method, photos)):
        raise TaskError(
            "method",
            f"the {method} method takes at most {limit:,} photos, not {photos:,}. "
            "Change to the default method, triselect, which has no limit",
        )
