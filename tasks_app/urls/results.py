from django.urls import URLPattern, path

from tasks_app.api.results import decisions, results
from tasks_app.services.base.files import Rendition
from tasks_app.urls.core import TASK
from tasks_app.views import results as pages

SHARED = "api/v1/shared/<slug:token>/"
SHARED_PHOTO = f"{SHARED}photos/<uuid:photo_id>/"


def _results(prefix: str, kind: str) -> list[URLPattern]:
    photo = f"{prefix}results/photos/<uuid:photo_id>/"
    matches = f"{photo}matches/<uuid:other_id>/"
    return [
        path(f"{prefix}results/", results.Feed.as_view(), name=f"api-{kind}-results"),
        path(f"{prefix}results/graph/", results.MatchGraph.as_view(), name=f"api-{kind}-graph"),
        path(f"{prefix}results/history/", results.History.as_view(), name=f"api-{kind}-history"),
        path(photo, results.PublishedPhoto.as_view(), name=f"api-{kind}-published-photo"),
        path(matches, results.Matches.as_view(), name=f"api-{kind}-matches"),
    ]


urlpatterns = [
    path("tasks/<uuid:task_id>/", pages.results, name="task"),
    path("tasks/<uuid:task_id>/map/", pages.results, {"as_map": True}, name="task-map"),
    path("shared/<slug:token>/map/", pages.shared_map, name="shared-map"),
    *_results(TASK, "task"),
    *_results(SHARED, "shared"),
    path(f"{SHARED_PHOTO}thumbnail/", results.SharedPicture.as_view(), name="api-shared-thumbnail"),
    path(
        f"{SHARED_PHOTO}large/",
        results.SharedPicture.as_view(size=Rendition.LARGE),
        name="api-shared-large",
    ),
    path(f"{TASK}decisions/", decisions.Decisions.as_view(), name="api-decisions"),
    path(f"{TASK}share/", decisions.Share.as_view(), name="api-share"),
    path(f"{TASK}volunteers/", decisions.Volunteers.as_view(), name="api-volunteers"),
    path(f"{TASK}volunteers/<uuid:volunteer_id>/", decisions.Block.as_view(), name="api-block"),
]
