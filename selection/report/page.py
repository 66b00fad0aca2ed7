"""The HTML report: one file with no script and no outside link, for one method or several."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor

from jinja2 import Environment, PackageLoader, StrictUndefined

from selection.imaging import UnreadablePhoto, decode, encode_preview
from selection.methods.catalogue import entry_of
from selection.photos import Photo
from selection.report.charts import cluster_plot, silhouette_curve
from selection.report.run import OUTCOME_LABELS, STAGE_LABELS, Run
from selection.report.scores import Scores
from selection.results import Outcome, PhotoResult
from selection.sectors import SectorState
from selection.side_names import cluster_letter
from selection.task import Purpose, TaskSpec
from selection.wording import clock, metres

# With these limits a report stays small enough to e-mail, whatever the folder holds.
MOST_OTHER_PHOTOS = 500
MOST_PICKS = 60
PICK_PX, OTHER_PX = 360, 176


def render_report(
    title: str,
    photos: Sequence[Photo],
    runs: Sequence[Run],
    refused: Mapping[str, str] = {},
    scores: Scores | None = None,
) -> str:
    """`runs` holds one or more runs on `photos`; `refused` gives why a method did not run."""
    picks = {pick for run in runs for pick in run.selection.picks[:MOST_PICKS]}
    others = sorted((each for each in photos if each.id not in picks), key=lambda p: p.sha256)
    shown = [*(each for each in photos if each.id in picks), *others[:MOST_OTHER_PHOTOS]]
    with ThreadPoolExecutor(4) as executor:
        sizes = (PICK_PX if photo.id in picks else OTHER_PX for photo in shown)
        thumbnails = list(executor.map(_thumbnail, shown, sizes))
    numbers = {photo.id: number for number, photo in enumerate(shown)}
    environment = templates(photos)
    environment.globals.update(
        numbers=numbers, contact_sheet=lambda run: _contact_sheet(run, numbers.keys())
    )
    return environment.get_template("report.html").render(
        title=title,
        runs=runs,
        refused=refused,
        scores=scores,
        total=len(photos),
        thumbnails=thumbnails,
        constraints=_constraints(runs[0].task),
        curve=silhouette_curve(runs[0].selection.silhouette),
    )


def templates(photos: Sequence[Photo]) -> Environment:
    by_id = {photo.id: photo for photo in photos}
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        most_picks=MOST_PICKS,
        method_entry=entry_of,
        stage_labels=STAGE_LABELS,
        outcome_labels=OUTCOME_LABELS,
        SectorState=SectorState,
        cluster_letter=cluster_letter,
        cluster_plot=lambda run: cluster_plot(run, by_id),
    )
    return environment


def _thumbnail(photo: Photo, long_side_px: int) -> str | None:
    if photo.record.error:
        return None
    try:
        with photo.open() as file:
            return b64encode(encode_preview(decode(file, long_side_px))).decode()
    except (UnreadablePhoto, OSError):
        return None


def _contact_sheet(run: Run, shown: Set[str]) -> list[tuple[str, int | None, list[PhotoResult]]]:
    """Each cluster's heading, number and photos; then the photos that have no cluster."""
    groups: dict[tuple[int, int | None], list[PhotoResult]] = defaultdict(list)
    for photo in run.selection.photos:
        if photo.id in shown:
            stopped = photo.outcome in (Outcome.REJECTED, Outcome.UNREADABLE)
            kind = 0 if photo.cluster is not None else 2 if stopped else 1
            groups[kind, photo.cluster].append(photo)
    order = list(Outcome)
    return [
        (
            (f"Cluster {cluster_letter(cluster or 0)}", "No position", "Rejected or unreadable")[
                kind
            ],
            cluster,
            sorted(members, key=lambda photo: order.index(photo.outcome)),
        )
        for (kind, cluster), members in sorted(groups.items())
    ]


def _constraints(task: TaskSpec) -> list[str]:
    facts = [
        task.target and f"Target {task.lat:.5f}, {task.lon:.5f}",
        task.radius_m and f"Within {metres(task.radius_m)}",
        task.min_distance_m and f"At least {metres(task.min_distance_m)} away",
        task.starts_at and f"From {clock(task.starts_at)}",
        task.ends_at and f"Until {clock(task.ends_at)}",
        task.min_height_m is not None and f"At least {metres(task.min_height_m)} up",
        task.max_height_m is not None and f"At most {metres(task.max_height_m)} up",
        ", ".join(task.formats).upper(),
        task.min_resolution and f"{task.min_resolution} px or more",
        task.purpose is not Purpose.SURVEY and f"Purpose: {task.purpose}",
        f"Budget {task.budget}" if task.budget else "No budget",
    ]
    return [fact for fact in facts if isinstance(fact, str) and fact]
