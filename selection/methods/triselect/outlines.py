"""Where in its photo each change lies, for a viewer to draw."""

from collections.abc import Sequence

import cv2
import numpy as np

from selection.arrays import Flags
from selection.change import Change
from selection.methods import Pool
from selection.methods.triselect.evidence import Evidence
from selection.methods.triselect.patches import Comparison
from selection.visual.look import PATCHES

DRAWN_PX = 10 * PATCHES
GROWN_PX, ROUNDED_PX = 3, 4  # A patch on the rim is half unchanged, so the patches fall short.


def outlined_changes(evidence: Evidence, picks: Sequence[int], pool: Pool) -> dict[str, Change]:
    """By the id of each changed view's pick or, if it has none, of its best photo."""
    photos, changes = evidence.facts.photos, evidence.changes
    pick_of = {int(evidence.facts.graph.view_of[at]): at for at in picks}
    found = {}
    for view, before in changes.earlier.items():
        face = int(evidence.faces[view])
        # A pick may match too weakly where its view's best photo did not.
        for at in dict.fromkeys([pick_of.get(view, face), face]):
            later, earlier = photos[at], photos[before]
            points = pool.index.correspondences(earlier, later)
            changed = _changed_patches(Comparison.of(later, earlier, pool))
            if (
                changed.any()
                and (warp := cv2.findHomography(points[:, :2], points[:, 2:], cv2.LMEDS)[0])
                is not None
            ):
                outlines = _outlines(changed, evidence.facts.summaries["box"][at].tolist())
                is_confirmed = bool(changes.seen_twice[view])
                found[later.id] = Change(earlier.id, is_confirmed, outlines, warp.tolist())
                break
    return found


def _changed_patches(comparison: Comparison) -> Flags:
    """A view may be known to be changed through another, and itself show less of it."""
    changed = comparison.damaged() | comparison.lost()
    return changed if changed.any() else comparison.damaged(fewest=1)


def _outlines(changed: Flags, box: list[float]) -> list[list[list[float]]]:
    """`box` is the left, top, width and height of the picture that the patches divide."""
    drawn = cv2.resize(
        changed.astype(np.uint8) * 255, (DRAWN_PX,) * 2, interpolation=cv2.INTER_NEAREST
    )
    drawn = cv2.dilate(drawn, np.ones((2 * GROWN_PX + 1,) * 2, np.uint8))
    rounded = cv2.GaussianBlur(drawn, (0, 0), ROUNDED_PX) > 127
    contours, _ = cv2.findContours(
        rounded.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    corners = (cv2.approxPolyDP(each, 0.8, closed=True)[:, 0] for each in contours)
    return [(box[:2] + (each + 0.5) / DRAWN_PX * box[2:]).round(3).tolist() for each in corners]
