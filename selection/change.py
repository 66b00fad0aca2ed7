"""A change that a photo shows, with what is needed to draw it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Change:
    """Places are fractions of a photo's width and height."""

    since: str  # The id of an earlier photo of the same part.
    is_confirmed: bool  # A second photo shows it. What only one shows may be a parked van.
    outlines: list[list[list[float]]]  # Polygons of (x, y) in the later photo.
    homography: list[list[float]]  # 3 × 3, from the earlier photo to the later one.
