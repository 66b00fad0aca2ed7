"""Procedural textures. Every stone and window differs, so that features match only themselves."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[np.uint8]
Colour = tuple[int, int, int]
Rng = np.random.Generator

CREAM: Colour = (240, 232, 214)
INK: Colour = (44, 46, 54)
LEAF: Colour = (70, 112, 52)
BRIGHT: tuple[Colour, ...] = (
    (206, 62, 58),
    (240, 190, 70),
    (52, 110, 170),
    (236, 130, 160),
    (40, 130, 116),
    (246, 244, 236),
    (230, 126, 50),
)


def as_pixels(values: ArrayLike) -> Pixels:
    return np.clip(values, 0, 255).astype(np.uint8)


def clouds(height: int, width: int, cells: tuple[int, int], rng: Rng) -> NDArray[np.float32]:
    """Smooth noise of about unit spread, with `cells` blobs down and across at its coarsest."""
    noise = np.zeros(cells, np.float32)
    for octave in range(1, 5):
        size = cells[1] << octave, cells[0] << octave
        noise += rng.standard_normal(noise.shape, np.float32) * 0.55 ** (octave - 1)
        noise = np.asarray(cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC))
    return np.asarray(cv2.resize(noise, (width, height)), np.float32)


class Canvas:
    """A surface to draw on in metres, x from the left and y up from the bottom."""

    def __init__(
        self, width_m: float, height_m: float, colour: Colour, rng: Rng, scale: float = 32
    ) -> None:
        self.width_m, self.height_m, self.scale, self.rng = width_m, height_m, scale, rng
        self.pixels = np.full((round(height_m * scale), round(width_m * scale), 3), colour, "u1")

    def at(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self.scale), round((self.height_m - y) * self.scale)

    def shade(self, colour: Colour, spread: float) -> Colour:
        gain = self.rng.normal(1, spread)
        red, green, blue = (min(255, max(0, int(part * gain))) for part in colour)
        return red, green, blue

    def bright(self) -> Colour:
        return BRIGHT[self.rng.integers(len(BRIGHT))]

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        cv2.rectangle(self.pixels, self.at(x, y), self.at(x + width, y + height), colour, -1)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        cv2.circle(self.pixels, self.at(x, y), round(radius * self.scale), colour, -1, cv2.LINE_AA)

    def polygon(self, corners: ArrayLike, colour: Colour) -> None:
        points = np.array([self.at(x, y) for x, y in np.asarray(corners)], np.int32)
        cv2.fillPoly(self.pixels, [points], colour, cv2.LINE_AA)

    def text(self, words: str, x: float, y: float, height: float, colour: Colour) -> None:
        """Centred on (x, y)."""
        font = cv2.FONT_HERSHEY_DUPLEX
        size = cv2.getFontScaleFromHeight(font, round(height * self.scale), 2)
        (wide, tall), _ = cv2.getTextSize(words, font, size, 2)
        column, row = self.at(x, y)
        origin = column - wide // 2, row + tall // 3
        cv2.putText(self.pixels, words, origin, font, size, colour, 2, cv2.LINE_AA)

    def masonry(self, colour: Colour, length: float, course: float, spread: float) -> None:
        for y in np.arange(0, self.height_m, course).tolist():
            x = -self.rng.uniform(0, length)
            while x < self.width_m:
                step = length * self.rng.uniform(0.6, 1.4)
                self.box(x, y, step - 0.06, course - 0.06, self.shade(colour, spread))
                x += step

    def cornice(self, y: float) -> None:
        self.box(0, y - 0.14, self.width_m, 0.14, (110, 98, 86))
        self.box(0, y, self.width_m, 0.4, CREAM)

    def opening(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        """An arch centred on x."""
        self.box(x - width / 2, y, width, height - width / 2, colour)
        self.disc(x, y + height - width / 2, width / 2, colour)

    def window(self, x: float, y: float, width: float, height: float, *, arched: bool) -> None:
        left, glass = x - width / 2, self.shade((52, 74, 98), 0.25)
        if arched:
            self.opening(x, y - 0.1, width + 0.4, height + 0.3, CREAM)
            self.opening(x, y, width, height, glass)
        else:
            self.box(left - 0.15, y - 0.1, width + 0.3, height + 0.3, CREAM)
            self.box(left, y, width, height, glass)
        top = y + height - arched * width / 2
        curtain = self.shade((226, 206, 160) if self.rng.random() < 0.6 else self.bright(), 0.1)
        for edge, inward in ((left, width), (left + width, -width)):
            if self.rng.random() < 0.6:
                wide, narrow = edge + inward * self.rng.uniform([0.2, 0], [0.5, 0.25])
                self.polygon([(edge, top), (wide, top), (narrow, y), (edge, y)], curtain)
        self.box(x - 0.03, y, 0.06, height, CREAM)
        self.box(left, y + height * self.rng.uniform(0.45, 0.7), width, 0.06, CREAM)
        self.box(left - 0.3, y - 0.3, width + 0.6, 0.14, (104, 92, 82))
        if self.rng.random() < 0.45:
            self.foliage(x, y, width / 2, 0.15, 22, self.bright())

    def foliage(
        self, x: float, y: float, across: float, up: float, leaves: int, bloom: Colour = LEAF
    ) -> None:
        for number, spot in enumerate(self.rng.normal([x, y], [across / 2, up], (leaves, 2))):
            colour = bloom if number > 0.7 * leaves else LEAF
            self.disc(spot[0], spot[1], self.rng.uniform(0.08, 0.2), self.shade(colour, 0.22))

    def sign(self, words: str, x: float, y: float, width: float, colour: Colour) -> None:
        self.box(x - width / 2, y - 0.5, width, 1, colour)
        self.text(words, x, y, 0.7, CREAM)

    def clock(self, x: float, y: float, radius: float) -> None:
        self.disc(x, y, radius * 1.15, INK)
        self.disc(x, y, radius, CREAM)
        hours = radius * np.exp(1j * np.linspace(0, 2 * np.pi, 12, endpoint=False))
        for mark in hours * 0.82:
            self.disc(x + mark.real, y + mark.imag, radius * 0.07, INK)
        for tip in (hours[1] * 0.72, hours[5] * 0.5):
            hand = np.array([tip, tip * 0.14j, tip * -0.14j]) + complex(x, y)
            self.polygon(np.column_stack([hand.real, hand.imag]), INK)

    def mural(self, x: float, y: float, width: float, height: float) -> None:
        panel = Canvas(width, height, (30, 62, 98), self.rng, self.scale)
        for spot in self.rng.uniform(0, [width, height], (int(width * height * 1.2), 2)):
            if self.rng.random() < 0.5:
                panel.disc(spot[0], spot[1], self.rng.uniform(0.15, 0.7), self.bright())
            else:
                panel.polygon(spot + self.rng.normal(0, 0.7, (3, 2)), self.bright())
        column, row = self.at(x, y + height)
        rows, columns, _ = panel.pixels.shape
        self.pixels[row : row + rows, column : column + columns] = panel.pixels

    def weathered(self, light: float = 1) -> Pixels:
        rows, columns, _ = self.pixels.shape
        stains = light * (1 + 0.03 * clouds(rows, columns, (3, 6), self.rng))
        return as_pixels(self.pixels * stains[..., None])


def flower_bed(size: tuple[int, int], rng: Rng) -> Pixels:
    """What an off-topic shot shows."""
    bed = Canvas(size[0] * 8 / max(size), size[1] * 8 / max(size), (34, 58, 34), rng, max(size) / 8)
    bed.foliage(bed.width_m / 2, bed.height_m / 2, bed.width_m, bed.height_m / 2, 900)
    colours = bed.bright(), bed.bright()
    for number, (x, y) in enumerate(rng.uniform(0, [bed.width_m, bed.height_m], (16, 2))):
        radius = rng.uniform(0.2, 0.6)
        turns = np.linspace(0, 2 * np.pi, rng.integers(5, 10), endpoint=False) + rng.random()
        for petal in radius * np.exp(1j * turns):
            colour = bed.shade(colours[number % 2], 0.1)
            bed.disc(x + petal.real, y + petal.imag, radius * rng.uniform(0.4, 0.6), colour)
        bed.disc(x, y, radius * 0.45, bed.shade((150, 104, 30), 0.2))
    return bed.pixels
