from django.urls import URLPattern, path

from tasks_app.api.intake import ChooseTarget
from tasks_app.api.keep_out import KeepOutDetail, KeepOutList
from tasks_app.urls.core import CAMPAIGN, PHOTO, TASK


def _for_task_and_campaign(prefix: str, kind: str) -> list[URLPattern]:
    areas = f"{prefix}keep-out/"
    return [
        path(areas, KeepOutList.as_view(), name=f"api-{kind}-keep-out"),
        path(f"{areas}<uuid:area_id>/", KeepOutDetail.as_view(), name=f"api-{kind}-keep-out-area"),
    ]


urlpatterns = [
    *_for_task_and_campaign(TASK, "task"),
    *_for_task_and_campaign(CAMPAIGN, "campaign"),
    path(f"{PHOTO}target/", ChooseTarget.as_view(), name="api-photo-target"),
]
