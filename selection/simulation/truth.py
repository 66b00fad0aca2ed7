"""Which pieces of the building a simulated camera really sees."""

from functools import cache

import numpy as np

from selection.arrays import Flags, Floats
from selection.prefilter import HAND_HEIGHT_M
from selection.simulation.scene import Face, town_hall

PIECE_M = 3
DIRECTION_DEG = 30  # A piece that is seen from this much further round counts again.
GRAZING_DEG = 75


def pieces_seen(bearing_deg: float, distance_m: float) -> list[int]:
    """A number for each pair of a piece of wall or roof and the direction that it is seen from."""
    angle = np.radians(bearing_deg)
    eye = np.array([distance_m * np.sin(angle), distance_m * np.cos(angle), HAND_HEIGHT_M])
    centres, normals = _pieces()
    to_eye = eye - centres
    facing = (to_eye * normals).sum(1) / np.linalg.norm(to_eye, axis=1)
    is_seen = facing > np.cos(np.radians(GRAZING_DEG))
    for face in _faces():
        is_seen &= ~_hides(face, centres, to_eye)
    directions = (np.degrees(np.arctan2(*to_eye[:, :2].T)) % 360 // DIRECTION_DEG).astype(int)
    numbers = np.arange(len(centres)) * (360 // DIRECTION_DEG) + directions
    return list(map(int, numbers[is_seen]))


def _faces() -> tuple[Face, ...]:
    return town_hall(0).faces  # Every building has this shape; its seed only paints it.


def _outward(face: Face) -> Floats:
    normal = np.cross(face.down, face.across)
    return np.asarray(normal / np.linalg.norm(normal))


def _holds(face: Face, points: Floats) -> Flags:
    """Whether each of (n, 3) points in the face's plane is within its outline."""
    edges = np.roll(face.corners, -1, axis=0) - face.corners
    inwards = np.cross(edges, _outward(face))
    return np.asarray((((points[:, None] - face.corners) * inwards).sum(2) >= 0).all(1))


def _hides(face: Face, starts: Floats, rays: Floats) -> Flags:
    normal = _outward(face)
    with np.errstate(divide="ignore", invalid="ignore"):  # A ray along the face never meets it.
        along = (face.corners[0] - starts) @ normal / (rays @ normal)
        is_within = _holds(face, starts + along[:, None] * rays)
    return np.asarray((along > 1e-6) & (along < 1) & is_within)


@cache
def _pieces() -> tuple[Floats, Floats]:
    """Each piece's centre and outward normal, both (n, 3)."""
    centres, normals = [], []
    for face in _faces():
        counts = (
            max(1, round(np.linalg.norm(each) / PIECE_M)) for each in (face.across, face.down)
        )
        across, down = np.meshgrid(*((np.arange(count) + 0.5) / count for count in counts))
        points = face.origin + np.outer(across, face.across) + np.outer(down, face.down)
        centres.append(points[_holds(face, points)])
        normals.append(np.broadcast_to(_outward(face), centres[-1].shape))
    return np.vstack(centres), np.vstack(normals)
