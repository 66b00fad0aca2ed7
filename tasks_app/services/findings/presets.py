"""Ready-made questions. The grades are the scales' own; what they mean is put in our words."""

from django.utils.translation import gettext_noop

from tasks_app.questions import Kind, Question

# The grades get darker as they get worse, so their order shows without colour vision too.
UNHARMED, UNKNOWN = "#4a9fd8", "#8a8e96"
YELLOW, AMBER, ORANGE, RED, MAROON = "#f7e36b", "#f5b342", "#e8742c", "#c2261f", "#6b0f2b"


def _scale(key: str, label: str, hint: str, *grades: tuple[str, str, str]) -> Question:
    return Question(
        key,
        label,
        Kind.CHOICE,
        choices=[name for name, _, _ in grades],
        hint=hint,
        colours={name: colour for name, colour, _ in grades},
        meanings={name: meaning for name, _, meaning in grades},
    )


_NO_DAMAGE = (gettext_noop("No damage"), UNHARMED, gettext_noop("No damage can be seen."))
_WORST = gettext_noop("Choose the worst that you can see from a safe place.")

FEMA = _scale(
    "fema_damage",
    gettext_noop("Degree of damage"),
    _WORST,
    _NO_DAMAGE,
    (
        gettext_noop("Affected"),
        YELLOW,
        gettext_noop(
            "Only the surface is harmed, such as paint or gutters. Any water stayed below the "
            "living space."
        ),
    ),
    (
        gettext_noop("Minor"),
        AMBER,
        gettext_noop(
            "It needs repairs, but its structure is sound. Any water indoors stayed below the "
            "electrical outlets."
        ),
    ),
    (
        gettext_noop("Major"),
        RED,
        gettext_noop(
            "Part of the roof’s frame, the walls or the foundation has failed, or water "
            "reached the outlets."
        ),
    ),
    (
        gettext_noop("Destroyed"),
        MAROON,
        gettext_noop(
            "A total loss: two of its roof, walls and foundation have failed completely, or "
            "water reached the ceiling."
        ),
    ),
    (
        gettext_noop("Inaccessible"),
        UNKNOWN,
        gettext_noop("Water, debris or a broken road keeps you from seeing it."),
    ),
)

EMS_98 = _scale(
    "ems98_grade",
    gettext_noop("Earthquake damage"),
    _WORST,
    _NO_DAMAGE,
    (
        gettext_noop("Grade 1: slight"),
        YELLOW,
        gettext_noop(
            "The structure is unharmed. A few hairline cracks, or flakes of fallen plaster."
        ),
    ),
    (
        gettext_noop("Grade 2: moderate"),
        AMBER,
        gettext_noop(
            "The structure is slightly harmed. Many walls are cracked, and slabs of plaster "
            "or bits of chimney are down."
        ),
    ),
    (
        gettext_noop("Grade 3: substantial to heavy"),
        ORANGE,
        gettext_noop(
            "The structure is moderately harmed. Most walls have wide cracks, and tiles, "
            "chimneys or gables have come off."
        ),
    ),
    (
        gettext_noop("Grade 4: very heavy"),
        RED,
        gettext_noop(
            "The structure is badly harmed. Walls, a few columns, or part of the roof or of a "
            "floor have given way."
        ),
    ),
    (
        gettext_noop("Grade 5: destruction"),
        MAROON,
        gettext_noop(
            "All or nearly all of it has collapsed, or a concrete building’s ground floor or "
            "wing has."
        ),
    ),
)

PRESETS = {"FEMA’s degrees of damage": FEMA, "EMS-98’s earthquake grades": EMS_98}
