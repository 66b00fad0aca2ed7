"""The floor that any method must beat: a seeded draw from the photos that pass Stage I."""

from hashlib import sha256

from selection.methods import Choice, Pool
from selection.methods.catalogue import option_values


def choose(pool: Pool) -> Choice:
    seed = float(option_values(pool.task)["seed"])
    # A photo's ticket depends on its content alone, so a new photo displaces at most one pick.
    drawn = sorted(pool.photos, key=lambda each: sha256(f"{seed} {each.sha256}".encode()).digest())
    picks = [photo.id for photo in drawn]
    return Choice(picks, reasons=dict.fromkeys(picks, "Drawn at random"))
