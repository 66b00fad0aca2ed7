from django.urls import URLPattern, path
from django.views.i18n import JavaScriptCatalog, set_language

from tasks_app.api import briefing, guidance, my_photos
from tasks_app.api.explore import Explore
from tasks_app.urls.core import CAMPAIGN, TASK
from tasks_app.views import explore, volunteer, volunteer_install

PAGES = {
    "join": "join/<slug:token>/",
    "task-contribute": "tasks/<uuid:task_id>/contribute/",
    "campaign-contribute": "campaigns/<uuid:campaign_id>/contribute/",
}


def _for_task_and_campaign(prefix: str, kind: str) -> list[URLPattern]:
    return [
        path(f"{prefix}my-photos/", my_photos.MyPhotos.as_view(), name=f"api-{kind}-mine"),
        path(f"{prefix}guidance/", guidance.Guide.as_view(), name=f"api-{kind}-guidance"),
        path(f"{prefix}briefing/", briefing.Briefing.as_view(), name=f"api-{kind}-briefing"),
    ]


urlpatterns = [
    *(path(route, volunteer.contribute, name=name) for name, route in PAGES.items()),
    *(
        path(f"{route}manifest.json", volunteer.manifest, name=f"{name}-manifest")
        for name, route in PAGES.items()
    ),
    *(
        path(f"icon-{size}.png", volunteer_install.icon, {"size_px": size}, f"app-icon-{size}")
        for size in volunteer_install.ICON_SIZES_PX
    ),
    path("volunteer-worker.js", volunteer_install.service_worker, name="volunteer-worker"),
    path("explore/", explore.explore, name="explore"),
    path("language/", set_language, name="set_language"),
    path("language/words.js", JavaScriptCatalog.as_view(packages=["tasks_app"]), name="words"),
    path("api/v1/explore/", Explore.as_view(), name="api-explore"),
    *_for_task_and_campaign(TASK, "task"),
    *_for_task_and_campaign(CAMPAIGN, "campaign"),
]
