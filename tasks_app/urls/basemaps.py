from django.urls import path

from tasks_app.api import basemaps as api
from tasks_app.urls.core import CAMPAIGN, TASK
from tasks_app.views import basemaps, keep_out

BASEMAP = "basemaps/<uuid:basemap_id>/"

urlpatterns = [
    path(f"{BASEMAP}<int:z>/<int:x>/<int:y>", basemaps.tile, name="basemap-tile"),
    path(f"{BASEMAP}picture", basemaps.picture, name="basemap-picture"),
    path(f"{TASK}basemap/", api.KeptMap.as_view(), name="api-task-basemap"),
    path(f"{CAMPAIGN}basemap/", api.KeptMap.as_view(), name="api-campaign-basemap"),
    path("tasks/<uuid:task_id>/keep-out/", keep_out.of_task, name="task-keep-out"),
    path("campaigns/<uuid:campaign_id>/keep-out/", keep_out.of_campaign, name="campaign-keep-out"),
    path("api/v1/building/", api.BuildingAt.as_view(), name="api-building"),
    path("api/v1/places/", api.PlaceSearch.as_view(), name="api-places"),
]
