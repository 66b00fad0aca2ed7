"""A crowd in which three photos of the house next door are in doubt together."""

import json

from tests.support.engine_photos import FRONT, building, photo, ring

NEIGHBOURS = {f"neighbour-{n}" for n in range(3)}


def crowd_and_neighbours():
    """Each photo's name, its bytes, and the reading that places it."""
    neighbours = [
        photo(name, building(340 + 8 * n, seed=5), 350 + 5 * n, heading_deg=0)
        for n, name in enumerate(sorted(NEIGHBOURS))
    ]
    for each in [*neighbours, *ring(FRONT)]:
        reading = {name: getattr(each.record, name) for name in ("lat", "lon", "heading_deg")}
        yield each.id, each.open().read(), json.dumps(reading)
