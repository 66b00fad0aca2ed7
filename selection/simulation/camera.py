"""A pinhole camera: each flat face is one homography, and a depth buffer settles what hides it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from selection.prefilter import HAND_HEIGHT_M
from selection.simulation.painting import Pixels, as_pixels
from selection.simulation.scene import SKY_ROWS_PER_DEG, UP, Face, Scene, Vector, town_hall

DEFAULT_SIZE = (960, 720)
DEFAULT_FOV_DEG = 62
AIM_HEIGHT_M = 12
NEAREST_M = 0.5


@dataclass(frozen=True, slots=True)
class _Frame:
    eye: Vector
    projection: Vector  # Takes an offset from the eye to (column × depth, row × depth, depth).
    pixels: Pixels
    nearness: NDArray[np.float32]  # 1 / depth, which is linear across a flat face.


def aiming_pitch_deg(distance_m: float, height_m: float) -> float:
    return float(np.degrees(np.arctan2(AIM_HEIGHT_M - height_m, distance_m)))


def render_view(
    bearing_deg: float,
    distance_m: float = 45,
    *,
    height_m: float = HAND_HEIGHT_M,
    turn_deg: float = 0,
    roll_deg: float = 0,
    fov_deg: float = DEFAULT_FOV_DEG,
    size: tuple[int, int] = DEFAULT_SIZE,
    building: int = 0,
) -> Image.Image:
    """The building from `bearing_deg` (0: the camera is north of it), aimed `turn_deg` off it.

    The walls reach 20 m from the centre. `building` seeds their stones, windows and signs.
    """
    bearing = np.radians(bearing_deg)
    eye = np.array([distance_m * np.sin(bearing), distance_m * np.cos(bearing), height_m])
    heading_deg = bearing_deg + 180 + turn_deg
    angles_deg = heading_deg, aiming_pitch_deg(distance_m, height_m), roll_deg
    return render_scene(town_hall(building), eye, angles_deg, fov_deg, size)


def render_scene(
    scene: Scene,
    eye: Vector,
    angles_deg: tuple[float, float, float],
    fov_deg: float = DEFAULT_FOV_DEG,
    size: tuple[int, int] = DEFAULT_SIZE,
) -> Image.Image:
    """`angles_deg` are the camera's heading, pitch and roll."""
    axes = _axes(*angles_deg)
    focal = max(size) / 2 / np.tan(np.radians(fov_deg) / 2)
    projection = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]]) @ axes
    sky = _sky(scene.sky, projection, size)
    frame = _Frame(eye, projection, sky, np.zeros(size[::-1], np.float32))
    faces = [*scene.faces, *(tree.facing(eye) for tree in scene.trees)]
    # Far to near, so that soft edges blend into what lies behind them.
    faces.sort(key=lambda face: -float(np.linalg.norm(face.corners.mean(axis=0) - eye)))
    for face in (scene.ground, *faces):
        _draw(face, frame)
    return Image.fromarray(frame.pixels)


def _axes(heading_deg: float, pitch_deg: float, roll_deg: float) -> Vector:
    """Rows: the camera's right, down and forward."""
    heading, pitch, roll = np.radians([heading_deg, pitch_deg, roll_deg])
    forward = np.cos(pitch) * np.array([np.sin(heading), np.cos(heading), 0]) + np.sin(pitch) * UP
    level = np.array([np.cos(heading), -np.sin(heading), 0])
    right = np.cos(roll) * level + np.sin(roll) * np.cross(forward, level)
    return np.array([right, np.cross(forward, right), forward])


def _sky(panorama: Pixels, projection: Vector, size: tuple[int, int]) -> Pixels:
    """Looked up at a quarter of the size, since clouds have no fine detail."""
    columns, rows = np.meshgrid(np.arange(2, size[0], 4), np.arange(2, size[1], 4))
    rays = np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(projection).T
    east, north, up = rays.transpose(2, 0, 1)
    azimuth_deg = np.degrees(np.arctan2(east, north)) % 360
    zenith_deg = np.degrees(np.arctan2(np.hypot(east, north), up))
    lookup = (np.dstack([azimuth_deg, zenith_deg]) * SKY_ROWS_PER_DEG).astype(np.float32)
    small = cv2.remap(
        panorama, lookup[..., 0], lookup[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(cv2.resize(small, size), np.uint8)


def _outline(face: Face, frame: _Frame) -> Vector:
    """The face's (n, 2) corners in the picture, with what lies behind the camera cut off."""
    corners = (face.corners - frame.eye) @ frame.projection.T
    kept = []
    for index, end in enumerate(corners):
        start = corners[index - 1]
        if (start[2] < NEAREST_M) != (end[2] < NEAREST_M):
            kept.append(start + (end - start) * (NEAREST_M - start[2]) / (end[2] - start[2]))
        if end[2] >= NEAREST_M:
            kept.append(end)
    seen = np.reshape(kept, (-1, 3))
    return seen[:, :2] / seen[:, 2:]


def _draw(face: Face, frame: _Frame) -> None:
    to_picture = frame.projection @ np.array([face.across, face.down, face.origin - frame.eye]).T
    faces_away = np.linalg.det(to_picture) <= 1e-6
    if faces_away or len(outline := _outline(face, frame)) < 3:
        return
    limits = frame.nearness.shape[::-1]
    left, top = np.clip(outline.min(axis=0) - 1, 0, limits).astype(int).tolist()
    right, bottom = np.clip(outline.max(axis=0) + 2, 0, limits).astype(int).tolist()
    if left == right or top == bottom:
        return
    size = right - left, bottom - top
    to_face = np.linalg.inv(to_picture) @ [[1, 0, left], [0, 1, top], [0, 0, 1]]

    # The finest level with at most about two texels to a pixel, so that masonry does not shimmer.
    area = cv2.contourArea(outline.astype(np.float32))
    texture = next((m for m in face.mipmaps if m[..., 0].size < 3 * area), face.mipmaps[-1])
    patch = cv2.warpPerspective(
        texture,
        np.diag([texture.shape[1], texture.shape[0], 1]) @ to_face,
        size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if texture.shape[2] == 4:
        cover, patch = patch[..., 3], cv2.cvtColor(patch, cv2.COLOR_RGBA2RGB)
    else:
        cover = np.zeros(size[::-1], np.uint8)
        corners = np.round((outline - [left, top]) * 8).astype(np.int32)
        cv2.fillPoly(cover, [corners], 255, cv2.LINE_AA, 3)

    window = np.s_[top:bottom, left:right]
    per_column, per_row, base = to_face[2].astype(np.float32)
    columns, rows = (np.arange(length, dtype=np.float32) for length in size)
    nearness = per_column * columns + (per_row * rows + base)[:, None]
    cover = cover * (nearness * 1.002 >= frame.nearness[window])
    np.copyto(frame.nearness[window], nearness, where=cover > 200)
    weight = cover * np.float32(1 / 255)
    frame.pixels[window] = cv2.blendLinear(patch, frame.pixels[window], weight, 1 - weight)


def expose(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Another camera's tone and white balance."""
    levels = np.linspace(0, 1, 256)[:, None, None] ** rng.uniform(0.85, 1.2)
    return np.asarray(cv2.LUT(pixels, as_pixels(255 * levels * rng.uniform(0.96, 1.05, 3))), "u1")


def shake(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Motion blur along a random direction."""
    reach = max(2, round(max(pixels.shape) * rng.uniform(0.01, 0.016)))
    end = reach * np.exp(1j * rng.uniform(0, np.pi))
    right, down = round(end.real), round(end.imag)
    streak = np.zeros((2 * reach + 1,) * 2, np.float32)
    cv2.line(streak, (reach - right, reach - down), (reach + right, reach + down), 1.0)
    return np.asarray(cv2.filter2D(pixels, -1, streak / streak.sum()), np.uint8)
