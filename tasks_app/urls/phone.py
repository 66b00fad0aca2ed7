from django.urls import URLPattern, path
from django.views.i18n import JavaScriptCatalog, set_language

from tasks_app.api import guidance_photos
from tasks_app.urls.core import CAMPAIGN, TASK
from tasks_app.views import volunteer


def _for_task_and_campaign(prefix: str, kind: str) -> list[URLPattern]:
    return [
        path(f"{prefix}my-photos/", guidance_photos.MyPhotos.as_view(), name=f"api-{kind}-mine"),
    ]


urlpatterns = [
    path("join/<slug:token>/", volunteer.join, name="join"),
    path("tasks/<uuid:task_id>/contribute/", volunteer.contribute_to_task, name="task-contribute"),
    path(
        "campaigns/<uuid:campaign_id>/contribute/",
        volunteer.contribute_to_campaign,
        name="campaign-contribute",
    ),
    path("language/", set_language, name="set_language"),
    path("language/words.js", JavaScriptCatalog.as_view(packages=["tasks_app"]), name="words"),
    *_for_task_and_campaign(TASK, "task"),
    *_for_task_and_campaign(CAMPAIGN, "campaign"),
]
