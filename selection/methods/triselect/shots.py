"""How good a shot each photo is, by its pixels beside those of the task's other photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from selection.arrays import Flags, Floats, Rows
from selection.methods.triselect.graph import MatchGraph
from selection.records import PhotoRecord
from selection.thresholds import THRESHOLDS


@dataclass(frozen=True, slots=True)
class Shots:
    """A row for each photo."""

    tiny: Flags
    blank: Flags
    blurred: Flags
    unusually_bare: Flags  # Something may cover the lens; only a look can tell.
    detail: Floats  # Sharpness, size and exposure. Only ratios within one frame mean much.
    clarity: Floats  # 1, or less for a washed-out photo or a screenshot.

    @classmethod
    def of(cls, records: Sequence[PhotoRecord], summaries: Rows, graph: MatchGraph) -> Self:
        tiny = summaries["decoded_px"] < THRESHOLDS.tiny_px
        blank = summaries["contrast"] < THRESHOLDS.blank_levels
        whole, middle = summaries["sharpness"].T
        # A stamp's letters are always sharp, so a stamped photo is judged by its middle.
        sharpness = np.array(np.where(graph.is_stamped, middle, whole), np.float32)
        pixels = np.array([(each.width_px or 1000) * (each.height_px or 1000) for each in records])
        size = np.minimum(pixels / THRESHOLDS.ample_pixels, 1) ** THRESHOLDS.pixels_power
        exposure = 1 - THRESHOLDS.blown_out_cost * summaries["blown_out"]
        ample_range = max(THRESHOLDS.ample_range * np.quantile(summaries["tonal_range"], 0.75), 1)
        contrast = np.clip(summaries["tonal_range"] / ample_range, 0.1, 1)
        picture_share = summaries["box"][:, 2:].prod(1)  # Under 1 for a screenshot.
        bare = summaries["bare_share"]
        usual_bare = np.quantile(bare, 0.25)
        return cls(
            tiny=tiny,
            blank=blank,
            blurred=_blurred(sharpness, ~tiny & ~blank, graph),
            unusually_bare=bare > max(THRESHOLDS.bare_share, usual_bare + THRESHOLDS.barer_by),
            detail=sharpness * size * exposure,
            clarity=contrast**2 * picture_share,
        )

    @property
    def spoilt(self) -> Flags:
        return self.tiny | self.blank | self.blurred


def _blurred(sharpness: Floats, has_content: Flags, graph: MatchGraph) -> Flags:
    """Well below the sharper photos. A large group may be of a softer thing than the rest."""
    if not has_content.any():
        return has_content
    components = graph.components(graph.strengths > 0)
    sizes, component_of = np.bincount(components), components[graph.view_of]
    large = np.flatnonzero(
        sizes >= max(THRESHOLDS.subject_share * graph.size, THRESHOLDS.group_views)
    )

    def standard_of(photos: Flags) -> float:
        return float(np.quantile(sharpness[photos], THRESHOLDS.sharp_quantile))

    standards = np.full(len(sharpness), standard_of(has_content))
    for component in large:
        own = component_of == component
        standards[own] = np.minimum(
            standards[own], max(standard_of(own), THRESHOLDS.softest_subject)
        )
    for_soft_subject = THRESHOLDS.blurred_share * standards
    for_crisp_subject = THRESHOLDS.blurred_floor + THRESHOLDS.blurred_slope * standards
    is_soft = sharpness < np.minimum(for_soft_subject, for_crisp_subject)
    return np.asarray(is_soft & ~_soft_by_nature(is_soft, sharpness, graph))


def _soft_by_nature(is_soft: Flags, sharpness: Floats, graph: MatchGraph) -> Flags:
    """Linked to a sharp photo by small steps in sharpness, as a plain side is to the front."""
    best = np.zeros(graph.size)
    np.maximum.at(best, graph.view_of, sharpness)
    ends = best[graph.sources], best[graph.targets]
    is_small_step = np.minimum(*ends) > THRESHOLDS.as_sharp * np.maximum(*ends)
    chains = graph.components(is_small_step & (graph.strengths > THRESHOLDS.vouching_strength))
    has_sharp_end = np.isin(chains[graph.view_of], chains[graph.view_of[~is_soft]])
    return np.asarray(has_sharp_end & (sharpness > THRESHOLDS.as_sharp * best[graph.view_of]))
