from selection.methods import Pool
from selection.methods.catalogue import Option, option_values


def choose(pool: Pool) -> list[str]:
    """The largest photos of each viewpoint cluster, a cluster at a time."""
    clusters: dict[int | None, list[str]] = {}
    for photo in sorted(pool.photos, key=lambda each: -(each.record.width_px or 0)):
        clusters.setdefault(pool.viewpoints.clusters.get(photo.id), []).append(photo.id)
    turns = range(int(option_values(pool.task)["each"]))
    return [ids[turn] for turn in turns for ids in clusters.values() if turn < len(ids)]


choose.options = {"each": Option(1, 1, 100, "How many photos a cluster may give")}
