from django.urls import URLPattern, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from tasks_app.api import intake, me, photos, pictures, schema, sidecars, tasks, tus
from tasks_app.services.base.files import Rendition
from tasks_app.views import accounts, home, task_form

TASK = "api/v1/tasks/<uuid:task_id>/"
CAMPAIGN = "api/v1/campaigns/<uuid:campaign_id>/"
PHOTO = "api/v1/photos/<uuid:photo_id>/"


def _for_task_and_campaign(prefix: str, kind: str) -> list[URLPattern]:
    return [
        path(f"{prefix}photos/", photos.PhotoList.as_view(), name=f"api-{kind}-photos"),
        path(f"{prefix}uploads/", tus.UploadList.as_view(), name=f"api-{kind}-uploads"),
        path(f"{prefix}records/", intake.SendRecord.as_view(), name=f"api-{kind}-records"),
        path(f"{prefix}sidecars/", sidecars.SendSidecars.as_view(), name=f"api-{kind}-sidecars"),
        path(f"{prefix}corrections/", photos.Corrections.as_view(), name=f"api-{kind}-corrections"),
    ]


urlpatterns = [
    path("", home.home, name="home"),
    path("account/", accounts.account, name="account"),
    path("account/address/", accounts.confirm_address, name="confirm-address"),
    path("invite/<slug:token>/", accounts.invite, name="invite"),
    path("tasks/new/", task_form.new_task, name="task-new"),
    path("tasks/<uuid:task_id>/edit/", task_form.edit_task, name="task-edit"),
    path("tasks/<uuid:task_id>/invite/", task_form.invite, name="task-invite"),
    path("api/v1/schema/", schema.SchemaView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    path("api/v1/join/", intake.Join.as_view(), name="api-join"),
    path("api/v1/me/", me.Me.as_view(), name="api-me"),
    path("api/v1/uploads/<uuid:upload_id>/", tus.UploadDetail.as_view(), name="api-upload"),
    path("api/v1/layout/", tasks.Layout.as_view(), name="api-layout"),
    path("api/v1/tasks/", tasks.TaskList.as_view(), name="api-tasks"),
    path(TASK, tasks.TaskDetail.as_view(), name="api-task"),
    path(f"{TASK}selection/", tasks.TaskSelection.as_view(), name="api-selection"),
    path(f"{TASK}coverage/", tasks.TaskCoverage.as_view(), name="api-coverage"),
    path(f"{TASK}sides-off/<int:sector>/", tasks.SideOff.as_view(), name="api-side-off"),
    path(f"{TASK}runs/", tasks.TaskRuns.as_view(), name="api-runs"),
    *_for_task_and_campaign(TASK, "task"),
    *_for_task_and_campaign(CAMPAIGN, "campaign"),
    path(PHOTO, photos.PhotoDetail.as_view(), name="api-photo"),
    path(f"{PHOTO}original/", pictures.Original.as_view(), name="api-original"),
    path(f"{PHOTO}preview/", intake.SendPreview.as_view(), name="api-preview"),
    path(f"{PHOTO}thumbnail/", pictures.Picture.as_view(), name="api-thumbnail"),
    path(f"{PHOTO}large/", pictures.Picture.as_view(size=Rendition.LARGE), name="api-large"),
]
