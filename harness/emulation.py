"""A phone in Chromium: its camera, position and orientation, and the steps of a volunteer."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
import numpy as np
from PIL import Image
from playwright.sync_api import FilePayload, Page, expect
from scipy.spatial.transform import Rotation

from harness.chromium import PHONE
from harness.photo_files import photo_bytes, textured_image
from selection.geo import Point, destination

TARGET = (34.246, 108.904)
PERMISSIONS = ["camera", "geolocation", "accelerometer", "gyroscope", "magnetometer"]
SCREEN_TURNS = {0: "portraitPrimary", 90: "landscapePrimary", 270: "landscapeSecondary"}


def camera_flags(feed: Path) -> list[str]:
    """The camera shows the JPEG at `feed`, which is read each time that it is opened."""
    return ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={feed}"]


def publish(api: httpx.Client, **values: object) -> Any:
    task = {"title": "the tower", "lat": TARGET[0], "lon": TARGET[1], "radius_m": 500} | values
    return api.post("/api/v1/tasks/", json=task).raise_for_status().json()


def rows_of(api: httpx.Client, task: Any) -> list[Any]:
    return api.get(f"/api/v1/tasks/{task['id']}/photos/?page_size=1000").json()["results"]


def link_through(base_url: str, task: Any) -> str:
    return base_url + urlsplit(task["join_url"]).path


def as_file(name: str, content: bytes) -> FilePayload:
    return {"name": name, "mimeType": "image/jpeg", "buffer": content}


def full_size_photo(
    picture: Image.Image, bearing_deg: float, size: tuple[int, int] = (4000, 3000)
) -> bytes:
    """Twelve megapixels with sensor noise, so that it weighs what a phone's photo does."""
    pixels = np.asarray(picture.resize(size, Image.Resampling.BILINEAR))
    noise = np.random.default_rng(round(bearing_deg)).integers(0, 34, size[::-1], np.uint8)
    grainy = Image.fromarray(np.minimum(pixels, 221) + noise[..., None])
    lat, lon = destination(TARGET, bearing_deg, 45)
    return photo_bytes(image=grainy, lat=lat, lon=lon, heading_deg=bearing_deg + 180)


def shoot_after_closing(phone: "Phone", requester: httpx.Client, task: Any) -> None:
    """Leaves a shot on the phone that the server has refused."""
    phone.stand_at(destination(TARGET, 0, 30))
    phone.start(task["join_url"])
    expect(phone.instruction).to_contain_text("north side")
    requester.patch(f"/api/v1/tasks/{task['id']}/", json={"closed": True})
    phone.photograph(textured_image())
    expect(phone.cards).to_contain_text("This task is closed")


class Phone:
    def __init__(
        self,
        new_page: Callable[..., Page],
        feed: Path | None = None,
        permissions: list[str] = PERMISSIONS,
        device: object = PHONE,
        **options: object,
    ) -> None:
        self.page = new_page(device, permissions=permissions, **options)
        self.feed = feed
        self.devtools = self.page.context.new_cdp_session(self.page)
        self.instruction = self.page.locator(".guide .say")
        self.queue = self.page.locator("#queue")
        self.cards = self.page.locator(".photo")
        self._has_compass = False

    def start(self, url: str) -> None:
        self.page.goto(url)
        self.page.click("#agree")

    def choose_language(self, code: str) -> None:
        self.page.click(".language summary")
        self.page.click(f".language [value={code}]")

    def stand_at(self, point: Point, accuracy_m: float = 4) -> None:
        position = {"latitude": point[0], "longitude": point[1], "accuracy": accuracy_m}
        self.page.context.set_geolocation(position)

    def hold(self, heading_deg: float, screen_turn_deg: int = 0, pitch_deg: float = 0) -> None:
        """The back camera faces `heading_deg`. Only a page opened after this has a compass."""
        sensor = {"type": "absolute-orientation"}
        if not self._has_compass:
            self.devtools.send("Emulation.setSensorOverrideEnabled", sensor | {"enabled": True})
            self._has_compass = True
        turns = [-heading_deg, 90 + pitch_deg, screen_turn_deg]
        quaternion = Rotation.from_euler("ZXZ", turns, degrees=True).as_quat().tolist()
        reading = {"quaternion": dict(zip("xyzw", quaternion, strict=True))}
        self.devtools.send("Emulation.setSensorOverrideReadings", sensor | {"reading": reading})

    def wait_until_facing(self, heading_deg: float) -> None:
        """Until the volunteer's cone on the map points that way."""
        self.page.wait_for_function(
            """(wanted) => {
                const turn = document.querySelector(".me .cone")?.style.transform.slice(7);
                return Math.abs(((parseFloat(turn) - wanted + 540) % 360) - 180) < 1;
            }""",
            arg=heading_deg,
        )

    def turn_screen(self, angle_deg: int) -> None:
        width, height = (800, 390) if angle_deg else (390, 800)
        orientation = {"type": SCREEN_TURNS[angle_deg], "angle": angle_deg}
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
        self.devtools.send(
            "Emulation.setDeviceMetricsOverride", metrics | {"screenOrientation": orientation}
        )

    def open_camera(self, picture: Image.Image) -> None:
        picture.save(self.feed, "jpeg", quality=90)
        self.page.click("#take-photo")

    def shoot(self) -> None:
        count = self.cards.count()
        self.page.click("#shutter")
        expect(self.cards).to_have_count(count + 1)
        expect(self.page.locator("#shutter")).to_be_enabled()

    def close_camera(self) -> None:
        self.page.click("[data-closes=camera]")
        self.page.wait_for_function("() => !document.querySelector('video').srcObject")

    def photograph(self, picture: Image.Image) -> None:
        self.open_camera(picture)
        self.shoot()
        self.close_camera()

    def drop(self, *paths: Path) -> None:
        """Drags files and folders from the desktop onto the page."""
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            event = {"type": step, "x": 700, "y": 300, "data": data}
            self.devtools.send("Input.dispatchDragEvent", event)

    def stored_photos(self) -> int:
        """How many photos' bytes the device holds."""
        return self.page.evaluate(
            """() => new Promise((resolve) => {
                indexedDB.open("triselect").onsuccess = ({ target }) => {
                    const count = target.result.transaction("bytes").objectStore("bytes").count();
                    count.onsuccess = () => resolve(count.result);
                };
            })"""
        )
