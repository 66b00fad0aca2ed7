from django.urls import URLPattern, path

from tasks_app.api import series
from tasks_app.urls.core import TASK
from tasks_app.urls.results import SHARED


def _series(prefix: str, kind: str) -> list[URLPattern]:
    video, frames = (series.Download.as_view(kind=each) for each in ("video.mp4", "frames.zip"))
    return [
        path(f"{prefix}series/", series.Series.as_view(), name=f"api-{kind}-series"),
        path(f"{prefix}series/video.mp4", video, name=f"api-{kind}-video"),
        path(f"{prefix}series/frames.zip", frames, name=f"api-{kind}-frames"),
        path(f"{prefix}changes/", series.Changes.as_view(), name=f"api-{kind}-changes"),
    ]


urlpatterns = [
    *_series(TASK, "task"),
    *_series(SHARED, "shared"),
    path(f"{TASK}series/frames/<uuid:photo_id>/", series.FrameByHand.as_view(), name="api-frame"),
]
