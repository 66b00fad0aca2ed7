"""OGC API Features, Part 1: tasks and photos as live layers for QGIS, ArcGIS and GDAL."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotAuthenticated, NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.api.authentication import LayerKeyAuthentication
from tasks_app.api.base import validated
from tasks_app.api.ogc import queries
from tasks_app.api.pictures import JPEG, FileView, blurred_response, sharp_response
from tasks_app.api.schema import whole_schema
from tasks_app.exports import live, tables
from tasks_app.exports.layers import Feature, Record
from tasks_app.models.campaign import LayerKey
from tasks_app.services.base.files import Rendition
from tasks_app.services.campaigns import layer_keys

Method = TypeVar("Method", bound=Callable[..., Any])

ROOT = "/api/v1/ogc/"
JSON, GEOJSON, JSON_SCHEMA = "application/json", "application/geo+json", "application/schema+json"
OPENAPI = "application/vnd.oai.openapi+json;version=3.0"
CRS84 = "http://www.opengis.net/def/crs/OGC/1.3/CRS84"
CONFORMS_TO = [
    f"http://www.opengis.net/spec/ogcapi-features-1/1.0/conf/{name}"
    for name in ("core", "oas30", "geojson")
]
SCHEMA_TYPES: dict[type, Record] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    list: {"type": "array", "items": {"type": "string"}},
}
COLLECTION = OpenApiParameter("collection", str, OpenApiParameter.PATH, enum=list(live.LAYERS))


def documented(name: str, media_type: str = JSON, *parameters: Any) -> Callable[[Method], Method]:
    responses = {(200, media_type): OpenApiTypes.OBJECT}
    return extend_schema(f"ogc_{name}", list(parameters), responses=responses)


class OpenToAnySite(FileView):
    """ArcGIS Online reads from the browser. With `*`, a browser shows no answer to a cookie."""

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response["Access-Control-Allow-Origin"] = "*"
        response.setdefault("Cache-Control", "private, no-cache")
        return super().finalize_response(request, response, *args, **kwargs)

    def link(self, rel: str, path: str, media_type: str = JSON, **query: object) -> Record:
        sent = self.request.query_params
        carried = {name: sent[name] for name in queries.CARRIED if name in sent}
        href = self.request.build_absolute_uri(ROOT + path)
        if text := urlencode(query | carried):
            href += f"?{text}"
        return {"rel": rel, "type": media_type, "href": href}


class LayersView(OpenToAnySite):
    authentication_classes = (LayerKeyAuthentication, *FileView.authentication_classes)
    query_serializer: type[queries.LayersQuerySerializer] = queries.LayersQuerySerializer

    @cached_property
    def query(self) -> dict[str, Any]:
        return validated(self.query_serializer, self.request.query_params)

    @property
    def key(self) -> LayerKey | None:
        return self.request.auth if isinstance(self.request.auth, LayerKey) else None

    @cached_property
    def source(self) -> live.Source:
        if self.actor.user is None:
            raise NotAuthenticated("Add a layer key from the campaign's Share page, as ?key=.")
        tasks, campaigns = access.team_tasks(self.actor), access.team_campaigns(self.actor)
        wanted = (self.key.campaign_id if self.key else None, self.query.get("campaign"))
        for only in filter(None, wanted):
            tasks, campaigns = tasks.filter(campaign=only), campaigns.filter(pk=only)
        at: datetime = self.query.get("at") or timezone.now()
        reader = ":".join(map(str, (self.actor.user.pk, *wanted)))
        absolute, geometry = self.request.build_absolute_uri, self.query.get("geometry")
        return live.Source(tasks, campaigns, absolute, self._picture_url, at, reader, geometry)

    def layer(self, name: str) -> live.LiveLayer:
        source = self.source
        if name not in live.LAYERS:
            raise NotFound(f"The collections are {' and '.join(live.LAYERS)}.")
        return live.LAYERS[name](source)

    def collection(self, name: str) -> Record:
        layer, path = self.layer(name), f"collections/{name}"
        box = layer.extent()
        return {
            "id": name,
            "title": f"{self.key.campaign.title}: {name}" if self.key else layer.title,
            "description": layer.description,
            "itemType": "feature",
            "crs": [CRS84],
            **({"extent": {"spatial": {"bbox": [box], "crs": CRS84}}} if box else {}),
            "links": [
                self.link("self", path),
                self.link("items", f"{path}/items", GEOJSON),
                # Case does not matter in a relation, but GDAL 3.6 knows only this spelling.
                self.link("describedBy", f"{path}/schema", JSON_SCHEMA),
            ],
        }

    def _picture_url(self, photo_id: UUID | str, size: Rendition) -> str:
        name = size.name.lower()
        if key := self.key:
            path = f"{ROOT}pictures/{key.pk}/{photo_id}/{layer_keys.signature(key, photo_id)}"
            return self.request.build_absolute_uri(f"{path}/{name}.jpg")
        return self.request.build_absolute_uri(reverse(f"api-{name}", args=[photo_id]))


class Landing(LayersView):
    @documented("landing", JSON, queries.LayersQuerySerializer)
    def get(self, request: Request) -> Response:
        """The address for a GIS program. A key opens one campaign; an account, all its own."""
        self.layer("tasks")  # Refuses a caller who is not known.
        links = [
            self.link("self", ""),
            self.link("service-desc", "api", OPENAPI),
            self.link("conformance", "conformance"),
            self.link("data", "collections"),
        ]
        title = self.key.campaign.title if self.key else "Tri-Select"
        return Response({"title": title, "description": "Live tasks and photos.", "links": links})


class Conformance(OpenToAnySite):
    authentication_classes = ()

    @documented("conformance")
    def get(self, request: Request) -> Response:
        """The parts of the standard that are met."""
        return Response({"conformsTo": CONFORMS_TO})


class Definition(OpenToAnySite):
    authentication_classes = ()

    @documented("definition", OPENAPI)
    def get(self, request: Request) -> Response:
        """These calls alone, in OpenAPI 3.0. QGIS and ArcGIS read the size of a page from it."""
        whole = whole_schema()
        paths = {
            f"/{path.removeprefix(ROOT)}": calls
            for path, calls in whole["paths"].items()
            if path.startswith(ROOT)
        }
        sizes = {"minimum": 1, "maximum": queries.MAX_LIMIT, "default": queries.DEFAULT_LIMIT}
        limit = {"name": "limit", "in": "query", "schema": {"type": "integer", **sizes}}
        components = {
            "parameters": {"limit": limit},
            "schemas": {"Refusal": whole["components"]["schemas"]["Refusal"]},
            "securitySchemes": whole["components"]["securitySchemes"],
        }
        servers = [{"url": request.build_absolute_uri(ROOT.rstrip("/"))}]
        document = whole | {"paths": paths, "components": components, "servers": servers}
        return Response(document, content_type=OPENAPI)


class Collections(LayersView):
    @documented("collections", JSON, queries.LayersQuerySerializer)
    def get(self, request: Request) -> Response:
        """The two layers, `tasks` and `photos`."""
        listed = [self.collection(name) for name in live.LAYERS]
        return Response({"collections": listed, "links": [self.link("self", "collections")]})


class Collection(LayersView):
    @documented("collection", JSON, COLLECTION, queries.LayersQuerySerializer)
    def get(self, request: Request, collection: str) -> Response:
        """One layer, with its extent."""
        return Response(self.collection(collection))


class Columns(LayersView):
    @documented("columns", JSON_SCHEMA, COLLECTION, queries.LayersQuerySerializer)
    def get(self, request: Request, collection: str) -> Response:
        """The type of each property, which GDAL would otherwise guess from the first page."""
        types = {name: SCHEMA_TYPES[kind] for name, kind in self.layer(collection).types.items()}
        properties = {"properties": {"type": "object", "properties": types}}
        return Response({"type": "object", "properties": properties}, content_type=JSON_SCHEMA)


class Items(LayersView):
    query_serializer = queries.ItemsQuerySerializer

    @documented("items", GEOJSON, COLLECTION, queries.ItemsQuerySerializer)
    def get(self, request: Request, collection: str) -> Response:
        """A page of features. A task's current answers are properties, by their keys."""
        layer, query = self.layer(collection), self.query
        rows = layer.rows()
        if "bbox" in query:
            rows = layer.within(rows, query["bbox"])
        if "datetime" in query:
            rows = layer.during(rows, *query["datetime"])
        start, end, count = query["offset"], query["offset"] + query["limit"], rows.count()
        ids = list(rows.values_list("pk", flat=True)[start:end])
        found = layer.features(ids)
        features = [_as_geojson(pk, found[pk]) for pk in ids if pk in found]
        path, sent = f"collections/{collection}/items", request.query_params.dict()
        links = [self.link("self", path, GEOJSON, **sent)]
        if end < count:
            onward = sent | {"offset": end, "at": self.source.at.isoformat()}
            links.append(self.link("next", path, GEOJSON, **onward))
        page = {
            "type": "FeatureCollection",
            "timeStamp": timezone.now().isoformat(timespec="seconds"),
            "numberMatched": count,
            "numberReturned": len(features),
            "links": links,
            "features": features,
        }
        return Response(page, content_type=GEOJSON)


class Item(LayersView):
    @documented("item", GEOJSON, COLLECTION, queries.LayersQuerySerializer)
    def get(self, request: Request, collection: str, feature_id: UUID) -> Response:
        """One feature, by its task's or photo's id."""
        layer, path = self.layer(collection), f"collections/{collection}"
        found = layer.features(
            list(layer.rows().filter(pk=feature_id).values_list("pk", flat=True))
        )
        if not found:
            raise NotFound
        links = [
            self.link("self", f"{path}/items/{feature_id}", GEOJSON),
            self.link("collection", path),
        ]
        feature = _as_geojson(feature_id, found[feature_id]) | {"links": links}
        return Response(feature, content_type=GEOJSON)


class SignedPicture(OpenToAnySite):
    authentication_classes = ()
    size = Rendition.THUMBNAIL

    @extend_schema(responses=JPEG)
    def get(self, request: Request, key_id: int, picture_id: UUID, token: str) -> HttpResponseBase:
        """A picture that a layer links to, for as long as the key that read the layer works."""
        key, photo = layer_keys.signed_photo(key_id, picture_id, token)
        return (blurred_response if key.blurs_people else sharp_response)(request, photo, self.size)


def _as_geojson(pk: UUID, feature: Feature) -> Record:
    return {"id": str(pk), **tables.geojson_feature(feature)}
