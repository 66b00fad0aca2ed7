"""Our reading of PicPick's pyramid tree: layers for place, time, angle and appearance."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from selection.arrays import Floats
from selection.methods import Choice, LeftOut, Pool
from selection.methods.catalogue import option_values
from selection.methods.shared import (
    bearings_deg,
    colour_distances,
    colour_signatures,
    in_turn,
    offsets_m,
    replaced,
)

Members = NDArray[np.intp]
# A value for each photo (NaN when unknown), the distances from some values to one, and the limit.
Layer = tuple[Floats, Callable[[Floats, Floats], Floats], float]


def choose(pool: Pool) -> Choice:
    options, photos = option_values(pool.task), pool.photos
    records = [photo.record for photo in photos]
    places = offsets_m(pool)
    moments = [record.taken_at and record.taken_at.timestamp() for record in records]
    hours = np.array(moments, float)[:, None] / 3600
    headings = np.array([record.heading_deg for record in records], float)
    angles = np.where(np.isnan(headings), bearings_deg(places) + 180, headings)[:, None]
    layers: list[Layer] = [
        (places, _straight, options["place_m"]),
        (hours, _straight, options["time_h"]),
        (angles, _turn, pool.task.angle_interval_deg),
        (colour_signatures(pool), colour_distances, options["appearance"]),
    ]
    left_out: dict[str, LeftOut] = {}

    def ranked_leaves(members: Members, below: Sequence[Layer]) -> list[int]:
        if below:
            branches = sorted(_branches(members, below[0]), key=len, reverse=True)
            return in_turn(ranked_leaves(branch, below[1:]) for branch in branches)
        why = replaced(photos[members[0]], "Close in place, time, angle and look to")
        left_out.update((photos[member].id, why) for member in members[1:])
        return [int(members[0])]

    arrivals = np.argsort(hours[:, 0], kind="stable")
    picks = [photos[number].id for number in ranked_leaves(arrivals, layers)]
    return Choice(picks, left_out, dict.fromkeys(picks, "The first photo in its leaf of the tree"))


def _branches(members: Members, layer: Layer) -> Iterator[Members]:
    """As when photos arrive one by one, and each joins the first branch whose founder is near."""
    values, distances, limit = layer
    unknown = np.isnan(values[members, 0])
    if unknown.any():
        yield members[unknown]
    members = members[~unknown]
    while len(members):
        near = distances(values[members], values[members[0]]) <= limit + 1e-6
        near[0] = True
        yield members[near]
        members = members[~near]


def _straight(values: Floats, value: Floats) -> Floats:
    distances: Floats = np.linalg.norm(values - value, axis=1)
    return distances


def _turn(values: Floats, value: Floats) -> Floats:
    turns: Floats = np.abs((values - value + 180) % 360 - 180)[:, 0]
    return turns
