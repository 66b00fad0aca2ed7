"""Our reading of PhotoNet: each next pick is the farthest from the others in place and colour."""

import numpy as np

from selection.arrays import Floats
from selection.methods import Choice, Pool
from selection.methods.catalogue import option_values
from selection.methods.shared import (
    colour_distances,
    colour_signatures,
    offsets_m,
    replaced,
)
from selection.viewpoints import LEAST_SPREAD_M


def choose(pool: Pool) -> Choice:
    options, photos = option_values(pool.task), pool.photos
    places, colours = offsets_m(pool), colour_signatures(pool)
    placed = places[~np.isnan(places[:, 0])]
    reach_m = np.median(np.hypot(*(placed - np.median(placed, axis=0)).T)) if len(placed) else 0
    places /= 2 * max(float(reach_m), LEAST_SPREAD_M)

    def distances_to(number: int) -> Floats:
        by_colour = colour_distances(colours, colours[number])
        by_place = np.minimum(np.hypot(*(places - places[number]).T), 1)
        mixed = options["place_weight"] * by_place + (1 - options["place_weight"]) * by_colour
        return np.where(np.isnan(by_place), by_colour, mixed)

    # Starting from the most typical colours spends no pick on an outlier by chance.
    first = int((colours @ colours.mean(axis=0)).argmax())
    reasons = {photos[first].id: "The most typical colours"}
    gaps, nearest = distances_to(first), np.full(len(photos), first)
    too_near = options["least_distance"] + 1e-6
    while len(reasons) != pool.task.budget and gaps.max() > too_near:
        farthest = int(gaps.argmax())
        reasons[photos[farthest].id] = f"The farthest from the earlier picks ({gaps.max():.2f})"
        distances = distances_to(farthest)
        nearest[distances < gaps] = farthest
        gaps = np.minimum(gaps, distances)
    left_out = {
        photo.id: replaced(photos[pick], "Close in place and colour to")
        for photo, pick, gap in zip(photos, nearest, gaps, strict=True)
        if gap <= too_near and photo.id not in reasons
    }
    return Choice(list(reasons), left_out, reasons)
