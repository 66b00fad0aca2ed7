"""A drone with a thermal camera saves two photos for each press of the shutter."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from selection.arrays import Indices, Rows
from selection.methods.triselect.standpoints import Standpoints
from selection.photos import Photo
from selection.thresholds import THRESHOLDS


def thermal_mates(
    photos: Sequence[Photo], summaries: Rows, standpoints: Standpoints
) -> tuple[Indices, Indices]:
    """The thermal photos, and for each the colour photo of the same press."""
    aerial = [
        at for at in np.flatnonzero(standpoints.aerial).tolist() if photos[at].record.taken_at
    ]
    records = [photos[at].record for at in aerial]
    seconds = np.array([each.taken_at.timestamp() for each in records if each.taken_at])
    presses = np.column_stack(
        [standpoints.places_m[aerial] / THRESHOLDS.same_press_m, seconds / THRESHOLDS.same_press_s]
    )
    freedom = summaries["colour_freedom"][aerial]
    richness = freedom * np.sqrt([(each.width_px or 1) * (each.height_px or 1) for each in records])
    suspects = np.flatnonzero(freedom < THRESHOLDS.thermal_freedom)
    pairs = []
    nearby = KDTree(presses).query_ball_point(presses[suspects], 1, np.inf)
    for suspect, mates in zip(suspects, nearby, strict=True):
        mate = max(mates, key=richness.__getitem__)
        if richness[suspect] < THRESHOLDS.thermal_share * richness[mate]:
            pairs.append((aerial[suspect], aerial[mate]))
    thermal, colour = np.array(pairs, np.intp).reshape(-1, 2).T
    return thermal, colour
