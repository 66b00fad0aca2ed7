from django.urls import URLPattern, path
from rest_framework.views import APIView

from tasks_app.api.campaigns import board, shared, sharing
from tasks_app.api.ogc import views as ogc
from tasks_app.services.base.files import Rendition
from tasks_app.urls.campaigns import PAGE
from tasks_app.urls.core import CAMPAIGN
from tasks_app.views import sharing as pages

LINK = "campaigns/shared/<slug:token>/"
OGC = ogc.ROOT.lstrip("/")
COLLECTION = "collections/<slug:collection>"


def _ogc(route: str, view: type[APIView], name: str) -> list[URLPattern]:
    """The standard's paths have no last slash and our others do, so both work."""
    return [
        path(f"{OGC}{route}/", view.as_view(schema=None), name=f"api-ogc-{name}"),
        path(OGC + route, view.as_view(), name=f"api-ogc-{name}"),
    ]


def _pictures(size: Rendition) -> list[URLPattern]:
    name = size.name.lower()
    signed = f"{OGC}pictures/<int:key_id>/<uuid:picture_id>/<slug:token>/{name}.jpg"
    public = f"api/v1/{LINK}photos/<uuid:picture_id>/{name}/"
    return [
        path(signed, ogc.SignedPicture.as_view(size=size), name=f"api-signed-{name}"),
        path(public, shared.Picture.as_view(size=size), name=f"api-situation-{name}"),
    ]


urlpatterns = [
    path(f"{PAGE}share/", pages.share_page, name="campaign-share"),
    path(f"{CAMPAIGN}places/", board.Places.as_view(), name="api-board-places"),
    path(f"{CAMPAIGN}sides/", board.Drawings.as_view(), name="api-board-sides"),
    path(f"{CAMPAIGN}share/", sharing.Link.as_view(), name="api-campaign-share"),
    path(f"{CAMPAIGN}daily-report/", sharing.Daily.as_view(), name="api-daily-report"),
    path(f"{CAMPAIGN}layer-keys/", sharing.LayerKeys.as_view(), name="api-layer-keys"),
    path(
        f"{CAMPAIGN}layer-keys/<int:key_id>/",
        sharing.LayerKeyDetail.as_view(),
        name="api-layer-key",
    ),
    path(LINK, pages.shared_page, name="situation"),
    path(f"api/v1/{LINK}progress/", shared.Situation.as_view(), name="api-situation"),
    path(f"api/v1/{LINK}places/", shared.Shapes.as_view(), name="api-situation-places"),
    path(
        f"api/v1/{LINK}tasks/<uuid:task_id>/photos/",
        shared.Pictures.as_view(),
        name="api-situation-photos",
    ),
    *(pattern for size in (Rendition.THUMBNAIL, Rendition.LARGE) for pattern in _pictures(size)),
    path(OGC, ogc.Landing.as_view(), name="api-ogc"),
    *_ogc("api", ogc.Definition, "definition"),
    *_ogc("conformance", ogc.Conformance, "conformance"),
    *_ogc("collections", ogc.Collections, "collections"),
    *_ogc(COLLECTION, ogc.Collection, "collection"),
    *_ogc(f"{COLLECTION}/schema", ogc.Columns, "columns"),
    *_ogc(f"{COLLECTION}/items", ogc.Items, "items"),
    *_ogc(f"{COLLECTION}/items/<uuid:feature_id>", ogc.Item, "item"),
]
