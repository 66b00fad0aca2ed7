"""Which photos are set aside, and why: rules in order, of which the first that applies counts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from selection.arrays import Flags
from selection.methods import LeftOut
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.looks import Looks
from selection.methods.triselect.subject import Subject
from selection.results import Outcome
from selection.thresholds import THRESHOLDS
from selection.wording import gettext_noop


@dataclass(frozen=True, slots=True)
class Findings:
    facts: Facts
    looks: Looks
    subject: Subject


def too_small(found: Findings) -> Flags:
    return found.facts.shots.tiny


def blank(found: Findings) -> Flags:
    return found.facts.shots.blank


def lens_covered(found: Findings) -> Flags:
    return found.looks.covered >= THRESHOLDS.covered_share


def blurred(found: Findings) -> Flags:
    return found.facts.shots.blurred


def lookalike(found: Findings) -> Flags:
    """A neighbouring building of the same style, or the subject with a compass far out."""
    return faces_elsewhere(found) & (found.subject.likeness >= THRESHOLDS.alike)


def faces_elsewhere(found: Findings) -> Flags:
    return found.subject.other & found.subject.faces_elsewhere & found.subject.is_settled


def may_be_the_subject(found: Findings) -> Flags:
    """Somewhat like the subject, or too early to say. A new side or a ruin may differ more."""
    facts, subject = found.facts, found.subject
    seen = {facts.placements[at].sector for at in np.flatnonzero(subject.shows).tolist()} | {None}
    is_new_side = np.array([spot.sector not in seen for spot in facts.placements])
    is_later = facts.taken_s > np.fmax.reduce(facts.taken_s[subject.shows], initial=-np.inf)
    is_unseen = np.isin(subject.groups, subject.groups[is_new_side | is_later])
    needed = np.where(is_unseen, THRESHOLDS.maybe_alike_unseen, THRESHOLDS.maybe_alike)
    return np.asarray(subject.other & ((subject.likeness >= needed) | (not subject.is_settled)))


def unlike_the_reference(found: Findings) -> Flags:
    return found.subject.other & found.subject.by_reference


def something_else(found: Findings) -> Flags:
    return found.subject.other


def _poor(reason: str) -> LeftOut:
    return LeftOut(Outcome.LOW_QUALITY, reason)


# Volunteers read the reasons for a poor shot in their own language.
RULES: tuple[tuple[Callable[[Findings], Flags], LeftOut], ...] = (
    (too_small, _poor(gettext_noop("Too small to show anything"))),
    (blank, _poor(gettext_noop("Blank: the picture is one flat colour"))),
    (lens_covered, _poor(gettext_noop("Something covers the lens"))),
    (blurred, _poor(gettext_noop("Blurred: much less sharp than the other photos"))),
    (lookalike, LeftOut(Outcome.NEEDS_REVIEW, "Looks like the subject, but faces something else")),
    (faces_elsewhere, LeftOut(Outcome.OFF_TOPIC, "Points away from the target, and is unlike it")),
    (
        may_be_the_subject,
        LeftOut(Outcome.NEEDS_REVIEW, "May show another side of the subject, or something else"),
    ),
    (
        unlike_the_reference,
        LeftOut(Outcome.OFF_TOPIC, "Does not show the subject of the reference photo"),
    ),
    (something_else, LeftOut(Outcome.OFF_TOPIC, "Shows something else than the other photos do")),
)


def screen(found: Findings) -> dict[int, LeftOut]:
    faults: dict[int, LeftOut] = {}
    overruled = found.facts.pinned | found.facts.confirmed
    for applies, fault in RULES:
        for photo in np.flatnonzero(applies(found) & ~overruled).tolist():
            faults.setdefault(photo, fault)
    return faults
