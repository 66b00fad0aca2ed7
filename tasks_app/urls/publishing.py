from django.urls import path

from tasks_app.api import blurring
from tasks_app.services.base.files import Rendition
from tasks_app.urls.core import PHOTO
from tasks_app.views import publishing as pages

BLURRED = "api/v1/blurred/<uuid:photo_id>/"

urlpatterns = [
    path("shared/<slug:token>/", pages.shared, name="shared"),
    path("shared/<slug:token>/embed/", pages.embed, name="shared-embed"),
    path("tasks/<uuid:station_id>/sign/", pages.sign, name="task-sign"),
    path(f"{PHOTO}blur/", blurring.Blur.as_view(), name="api-blur"),
    path(f"{BLURRED}thumbnail/", blurring.BlurredPicture.as_view(), name="api-blurred-thumbnail"),
    path(
        f"{BLURRED}large/",
        blurring.BlurredPicture.as_view(size=Rendition.LARGE),
        name="api-blurred-large",
    ),
    path(
        "api/v1/tasks/<uuid:station_id>/reference/",
        blurring.Reference.as_view(),
        name="api-reference",
    ),
]
