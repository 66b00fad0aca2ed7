"""Who stands where, what goes wrong, and the JPEG that each of them would upload."""

import hashlib
import io
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from enum import StrEnum
from functools import partial
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from selection import geo
from selection.photos import Photo
from selection.prefilter import HAND_HEIGHT_M
from selection.progress import Progress, counted, no_progress
from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M, sector_at, sector_bearing_deg, sector_count
from selection.simulation.camera import DEFAULT_SIZE, expose, render_view, shake
from selection.simulation.painting import Pixels, Rng, flower_bed
from selection.simulation.truth import pieces_seen
from selection.task import TaskSpec


class Flaw(StrEnum):
    BLURRED = "blurred"
    OFF_TOPIC = "off_topic"
    LATE = "late"
    FAR = "far"
    TINY = "tiny"


DEFAULT_TARGET = (34.246, 108.904)
DEFAULT_START = datetime(2026, 3, 14, 10, tzinfo=timezone(timedelta(hours=8)))
FLAW_SHARES = {
    Flaw.BLURRED: 0.07,
    Flaw.OFF_TOPIC: 0.07,
    Flaw.LATE: 0.04,
    Flaw.FAR: 0.04,
    Flaw.TINY: 0.03,
}
WINDOW = timedelta(hours=8)
RADIUS_M = 150
GPS_ERROR_M, COMPASS_ERROR_DEG, SHARE_WITH_COMPASS = 3.5, 12, 0.75
SHARE_AT_POPULAR_SPOTS = 0.75
VIEW_DEG = 10  # In the truth, two shots from one such step round the building are repeats.


@dataclass(frozen=True, slots=True)
class Shot:
    """`record` is what the file's tags say, noise included; the other fields are the truth."""

    record: PhotoRecord
    bearing_deg: float
    distance_m: float
    sector: int
    flaw: Flaw | None
    seed: int
    building: int = 0

    @property
    def name(self) -> str:
        return self.record.file

    @property
    def jpeg(self) -> bytes:
        """Rendered on each use and never kept, so that a crowd of thousands takes no memory."""
        rng = np.random.default_rng(self.seed)
        size = self.record.width_px or 0, self.record.height_px or 0
        if self.flaw is Flaw.OFF_TOPIC:
            pixels = flower_bed(size, rng)
        else:
            view = render_view(
                self.bearing_deg,
                self.distance_m,
                height_m=HAND_HEIGHT_M + rng.uniform(0, 0.4),
                turn_deg=rng.normal(0, 3),
                roll_deg=rng.normal(0, 1.2),
                fov_deg=rng.uniform(56, 66),
                size=size,
                building=self.building,
            )
            pixels = np.asarray(view)
        if self.flaw is Flaw.BLURRED:
            pixels = shake(pixels, rng)
        return as_jpeg(pixels, self.record, rng)

    @property
    def truth(self) -> dict[str, object]:
        return {
            "view": round(self.bearing_deg / VIEW_DEG) % (360 // VIEW_DEG),
            "cluster": self.sector,
            "flaw": self.flaw,
            "sees": [] if self.flaw else pieces_seen(self.bearing_deg, self.distance_m),
        }

    def photo(self) -> Photo:
        data = self.jpeg
        digest = hashlib.sha256(data).hexdigest()
        return Photo(self.name, digest, self.record, partial(io.BytesIO, data))


@dataclass(frozen=True, slots=True)
class Crowd:
    task: TaskSpec
    shots: list[Shot]

    def photos(self) -> list[Photo]:
        """Every shot rendered in memory, ready for the engine. Each id is the shot's name."""
        return [shot.photo() for shot in self.shots]

    def save(self, folder: Path, progress: Progress = no_progress) -> None:
        """The photos, and beside them `task.json` and `truth.json`, as `compare` takes those."""
        folder.mkdir(parents=True, exist_ok=True)
        for shot in counted(self.shots, "Rendering photos", len(self.shots), progress):
            (folder / shot.name).write_bytes(shot.jpeg)
        # Last, so that a crowd that was cut short cannot be scored as a whole one.
        (folder / "task.json").write_text(json.dumps(self.task.to_json(), indent=1))
        truth = {"simulated": True, "photos": {shot.name: shot.truth for shot in self.shots}}
        (folder / "truth.json").write_text(json.dumps(truth))


def simulate_crowd(
    count: int,
    seed: int = 0,
    *,
    target: geo.Point = DEFAULT_TARGET,
    size: tuple[int, int] = DEFAULT_SIZE,
    missing_sectors: Collection[int] = (),
    flaws: Mapping[Flaw, float] = FLAW_SHARES,
    starts_at: datetime = DEFAULT_START,
    budget: int | None = 8,
    building: int = 0,
) -> Crowd:
    """One good shot for each open sector, then the flawed, then a pile-up at a few popular spots.

    `flaws` gives each flaw's share of `count`. Nothing is rendered until a shot's `jpeg` is read.
    """
    task = TaskSpec(
        formats=("jpeg",),
        lat=target[0],
        lon=target[1],
        radius_m=RADIUS_M,
        standoff_m=45,
        starts_at=starts_at,
        ends_at=starts_at + WINDOW,
        min_resolution=min(360, *size),
        budget=budget,
    )
    rng = np.random.default_rng(seed)
    sectors = [sector for sector in range(sector_count(task)) if sector not in missing_sectors]
    if not sectors:
        raise ValueError("A crowd needs at least one sector to stand in")
    popular = rng.permutation(sectors)[:4]
    popularity = 1 / np.arange(2, len(popular) + 2)

    plan: list[tuple[int, Flaw | None]] = [(sector, None) for sector in sectors]
    for flaw, share in flaws.items():
        plan += [(int(sector), flaw) for sector in rng.choice(sectors, round(share * count))]
    while len(plan) < count:
        crowded = rng.random() < SHARE_AT_POPULAR_SPOTS
        spot = rng.choice(popular, p=popularity / popularity.sum())
        plan.append((int(spot if crowded else rng.choice(sectors)), None))

    shots = []
    for number, index in enumerate(rng.permutation(count), start=1):
        sector, fault = plan[index]
        bearing_deg, distance_m, fix = _stand(sector, target, task, rng)
        if fault is Flaw.FAR:
            fix = geo.destination(target, bearing_deg, RADIUS_M * rng.uniform(1.4, 2))
        moment = starts_at + WINDOW * (rng.uniform(0.02, 0.98) + 3 * (fault is Flaw.LATE))
        heading_deg = round(rng.normal(bearing_deg + 180, COMPASS_ERROR_DEG), 1) % 360
        shrink = min(360, *size) / min(size) / 2 if fault is Flaw.TINY else 1
        record = PhotoRecord(
            file=f"IMG_{number:04}.jpg",
            format="jpeg",
            width_px=round(size[0] * shrink),
            height_px=round(size[1] * shrink),
            taken_at=moment.replace(microsecond=0),
            lat=fix[0],
            lon=fix[1],
            accuracy_m=TYPICAL_GPS_ERROR_M,
            heading_deg=heading_deg if rng.random() < SHARE_WITH_COMPASS else None,
        )
        shot_seed = int(rng.integers(2**63))
        shots.append(Shot(record, bearing_deg, distance_m, sector, fault, shot_seed, building))
    return Crowd(task, shots)


def _stand(
    sector: int, target: geo.Point, task: TaskSpec, rng: Rng
) -> tuple[float, float, geo.Point]:
    """A true bearing and distance, and a noisy GPS fix, all within the sector."""
    while True:
        bearing_deg = rng.normal(sector_bearing_deg(sector, task), 9) % 360
        distance_m = rng.uniform(43, 56)
        spot = geo.destination(target, bearing_deg, distance_m)
        fix = geo.destination(spot, rng.uniform(0, 360), rng.rayleigh(GPS_ERROR_M))
        measured_deg, _ = geo.bearing_and_distance(target, fix)
        if sector_at(bearing_deg, task) == sector_at(measured_deg, task) == sector:
            return bearing_deg, distance_m, fix


def as_jpeg(pixels: Pixels, record: PhotoRecord, rng: Rng) -> bytes:
    file = io.BytesIO()
    Image.fromarray(expose(pixels, rng)).save(file, "JPEG", quality=88, exif=_exif(record))
    return file.getvalue()


def _exif(record: PhotoRecord) -> Image.Exif:
    assert record.taken_at is not None
    assert record.position is not None
    lat, lon = record.position
    offset = f"{record.taken_at:%z}"
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "Simulated camera"
    exif[ExifTags.IFD.Exif] = {
        ExifTags.Base.DateTimeOriginal: f"{record.taken_at:%Y:%m:%d %H:%M:%S}",
        ExifTags.Base.OffsetTimeOriginal: f"{offset[:3]}:{offset[3:5]}",
    }
    tags = ExifTags.GPS
    gps: dict[int, object] = {
        tags.GPSLatitudeRef: "S" if lat < 0 else "N",
        tags.GPSLatitude: _sexagesimal(abs(lat)),
        tags.GPSLongitudeRef: "W" if lon < 0 else "E",
        tags.GPSLongitude: _sexagesimal(abs(lon)),
        tags.GPSHPositioningError: record.accuracy_m,
    }
    if record.heading_deg is not None:
        gps |= {tags.GPSImgDirectionRef: "T", tags.GPSImgDirection: record.heading_deg}
    exif[ExifTags.IFD.GPSInfo] = gps
    return exif


def _sexagesimal(degrees: float) -> tuple[float, float, float]:
    minutes, seconds = divmod(degrees * 3600, 60)
    return minutes // 60, minutes % 60, round(seconds, 4)
