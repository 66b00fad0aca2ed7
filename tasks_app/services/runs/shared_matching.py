"""Lets other workers match some of a run's pairs, which are half of what a photo costs.

The run offers batches as jobs, and works through them from the far end. It never waits: what has
no answer when its turn comes, it does itself. So a helper that dies costs nothing.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from datetime import timedelta
from typing import IO
from uuid import UUID

import numpy as np
from django.conf import settings
from django.utils import timezone

from selection import photos as engine
from selection.arrays import Rows
from selection.imaging import UnreadablePhoto
from selection.methods import Progress, no_progress
from selection.photos import Cache
from selection.records import PhotoRecord
from selection.visual import VisualIndex
from selection.visual.matching import PAIR
from tasks_app.models import Heartbeat, Job
from tasks_app.services.jobs import health, leases, queue

PAIRS_PER_BATCH = 128
PAIRS_BETWEEN_LOOKS = 16
UNTIL_COLLECTED = timedelta(hours=1)


class SharedIndex(VisualIndex):
    def __init__(self, task_id: UUID, cache: Cache) -> None:
        super().__init__(cache, threads=settings.WORKER_THREADS)
        self._task_id = task_id

    def measure_pairs(
        self,
        photos: Sequence[engine.Photo],
        pairs: list[list[int]],
        progress: Progress = no_progress,
    ) -> Rows:
        workers = health.living().filter(role=Heartbeat.Role.WORKER)
        if len(pairs) <= 2 * PAIRS_PER_BATCH or workers.count() < 2:
            return super().measure_pairs(photos, pairs, progress)
        batches = [pairs[at : at + PAIRS_PER_BATCH] for at in range(0, len(pairs), PAIRS_PER_BATCH)]
        payloads = [
            {"pairs": [[photos[end].sha256 for end in pair] for pair in batch]} for batch in batches
        ]
        Job.objects.filter(kind=Job.Kind.MATCH, task=self._task_id).delete()  # Left by a crash.
        offers = queue.offer(Job.Kind.MATCH, self._task_id, payloads)
        far_end_first = reversed(list(zip(offers, batches, strict=True)))
        return np.concatenate(
            [self._settle(offer, photos, batch) for offer, batch in far_end_first]
        )

    def _settle(self, offer: Job, photos: Sequence[engine.Photo], batch: list[list[int]]) -> Rows:
        """Takes the offer back, or else races its helper, who has a head start."""
        job = Job.objects.filter(pk=offer.pk)
        if job.filter(attempts=0).delete()[0]:
            return super().measure_pairs(photos, batch)
        rows = []
        for at in range(0, len(batch), PAIRS_BETWEEN_LOOKS):
            if answer := job.values_list("payload__rows", flat=True).first():
                rows = [np.frombuffer(b64decode(answer), PAIR)]
                break
            rows.append(super().measure_pairs(photos, batch[at : at + PAIRS_BETWEEN_LOOKS]))
        job.delete()
        return np.concatenate(rows)

    def answer(self, job: Job) -> None:
        """A helper's part, from stored features. The job's row stays, to carry the answer back."""
        hashes = [sha256 for pair in job.payload.get("pairs", ()) for sha256 in pair]
        photos = [engine.Photo(each, each, PhotoRecord(), _no_file) for each in hashes]
        pairs = [[at, at + 1] for at in range(0, len(photos), 2)]
        held = leases.held_with(job)
        try:
            rows = super().measure_pairs(photos, pairs) if pairs else None
        except UnreadablePhoto:  # Withdrawn meanwhile, or its features are not in the storage.
            rows = None
        if rows is None:  # An answer that was never collected also comes round again, and goes.
            held.delete()
        else:
            answer = {"rows": b64encode(rows.tobytes()).decode()}
            held.update(payload=answer, lease=None, free_at=timezone.now() + UNTIL_COLLECTED)


def _no_file() -> IO[bytes]:
    raise FileNotFoundError
