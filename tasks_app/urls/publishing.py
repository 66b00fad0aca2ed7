from django.urls import path

from tasks_app.api import blurring
from tasks_app.services.base.files import Rendition
from tasks_app.urls.core import PHOTO, TASK

BLURRED = "api/v1/blurred/<uuid:photo_id>/"

urlpatterns = [
    path(f"{PHOTO}blur/", blurring.Blur.as_view(), name="api-blur"),
    path(f"{BLURRED}thumbnail/", blurring.BlurredPicture.as_view(), name="api-blurred-thumbnail"),
    path(
        f"{BLURRED}large/",
        blurring.BlurredPicture.as_view(size=Rendition.LARGE),
        name="api-blurred-large",
    ),
    path(f"{TASK}reference/", blurring.Reference.as_view(), name="api-reference"),
]
