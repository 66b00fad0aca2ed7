"""Uploading a map file, and naming a layer on a tile server."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from tasks_app.admin.deletion import DeletesThroughService
from tasks_app.errors import Refusal
from tasks_app.models import Basemap
from tasks_app.services.basemaps import library, passes, pictures
from tasks_app.services.basemaps.grid import MAX_ZOOM

# The host goes into the content security policy, so it holds nothing but a host's characters.
ADDRESS = re.compile(r"https?://([a-zA-Z0-9.-]|\{s\})+(:\d{1,5})?([/?]\S*)?", re.ASCII)
PLACEHOLDERS = {"s", "z", "x", "y", "-y", "r"}
# The map adds these to each request itself.
WMS_PARAMETERS = {
    *("service", "request", "version", "layers", "styles", "format", "transparent"),
    *("srs", "crs", "bbox", "width", "height"),
}
OUTSIDE_KINDS = (Basemap.Kind.XYZ, Basemap.Kind.WMS)
SHARED_FIELDS = ["name", "credit", "is_first", "is_imagery"]


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput(
            {"data-max-bytes": library.MAX_FILE_BYTES, "data-too-large": library.TOO_LARGE}
        ),
        help_text="PMTiles or MBTiles, vector or raster, up to 2 GB.",
    )
    name = forms.CharField(max_length=80, required=False, help_text="Empty: the file's name.")


class LayerForm(forms.ModelForm[Basemap]):
    kind = forms.ChoiceField(choices=[(each.value, each.label) for each in OUTSIDE_KINDS])
    url = forms.CharField(
        label="Address",
        max_length=1000,
        widget=forms.TextInput({"size": 80}),
        help_text="https://HOST/{z}/{x}/{y}.png, or a WMS that offers EPSG:3857. "
        "Everyone who opens a map can read it, with any key in it.",
    )
    max_zoom = forms.IntegerField(
        label="Highest zoom",
        initial=19,
        min_value=0,
        max_value=MAX_ZOOM,
        help_text="Closer in, its tiles are enlarged.",
    )

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if not ADDRESS.fullmatch(url):
            raise ValidationError("Give an http or https address, with no user name or spaces.")
        names = set(re.findall(r"\{([^}]*)\}", url))
        if unknown := names - PLACEHOLDERS:
            raise ValidationError(f"{{{min(unknown)}}} is not known. Write its value in its place.")
        is_complete = {"z", "x"} <= names and names & {"y", "-y"}
        if self.cleaned_data.get("kind") == Basemap.Kind.XYZ and not is_complete:
            raise ValidationError("An XYZ address holds {z}, {x} and {y}.")
        return url

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("kind") == Basemap.Kind.WMS and {"url", "wms_layers"} <= values.keys():
            # People paste a whole GetCapabilities or GetMap address.
            address = urlsplit(values["url"])
            given = parse_qsl(address.query)
            own = [(key, value) for key, value in given if key.lower() not in WMS_PARAMETERS]
            values["url"] = address._replace(query=urlencode(own)).geturl()
            pasted = {key.lower(): value for key, value in given}.get("layers", "")
            values["wms_layers"] = values["wms_layers"] or pasted
            if not values["wms_layers"]:
                self.add_error("wms_layers", "Name the layer to show.")
        return values


@admin.register(Basemap)
class BasemapAdmin(DeletesThroughService[Basemap]):
    change_list_template = "admin/basemaps.html"
    goes_with_it = "any file that was uploaded for it"
    list_display = ["name", "kind", "size", "is_first"]

    @admin.display(description="size")
    def size(self, basemap: Basemap) -> str:
        return filesizeformat(basemap.size_bytes) if basemap.size_bytes else "–"

    def get_fields(self, request: HttpRequest, obj: Basemap | None = None) -> Any:
        if obj and obj.file:
            return SHARED_FIELDS
        return ["name", "kind", "url", "wms_layers", "max_zoom", *SHARED_FIELDS[1:], "is_gcj02"]

    def get_form(
        self, request: HttpRequest, obj: Basemap | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form = forms.ModelForm if obj and obj.file else LayerForm
        return super().get_form(request, obj, change, **kwargs | {"form": form})

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Basemap]) -> None:
        library.remove(queryset)
        pictures.cache().clear()

    def get_urls(self) -> list[URLPattern]:
        upload = self.admin_site.admin_view(self.upload)
        return [path("upload/", upload, name="basemap-upload"), *super().get_urls()]

    @method_decorator(csrf_exempt)
    def upload(self, request: HttpRequest) -> HttpResponse:
        """Django's own form would hold the database's lock while the file is stored."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        # SQLite reads only from a disk. The CSRF check reads the body, so it comes after this.
        request.upload_handlers = [TemporaryFileUploadHandler(request)]
        return self._upload(request)

    @method_decorator(csrf_protect)
    def _upload(self, request: HttpRequest) -> HttpResponse:
        form = UploadForm(request.POST or None, request.FILES or None)
        if form.is_valid():
            file = form.cleaned_data["file"]
            name = form.cleaned_data["name"] or Path(file.name).stem[:80]
            try:
                basemap = library.add(Path(file.temporary_file_path()), name)
            except Refusal as refusal:
                form.add_error("file", str(refusal))
            else:
                messages.success(request, f"Every map of its area now offers “{basemap}”.")
                return redirect("admin:tasks_app_basemap_changelist")
        context = {
            "title": "Upload a map file",
            "opts": self.opts,
            "form": form,
            "action": f"?{urlencode({passes.PARAMETER: passes.new()})}",
        }
        page = self.admin_site.each_context(request) | context
        return render(request, "admin/basemap_upload.html", page)
