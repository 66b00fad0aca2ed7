"""What lets the volunteer's page be installed, and opened with no signal."""

import io
from functools import cache

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image, ImageDraw

from tasks_app.access import Scope

ICON_SIZES_PX = (192, 512)
ACCENT = "#2450d6"


def manifest_of(scope: Scope, page_path: str) -> JsonResponse:
    """It starts at the page's own link, since Safari gives an installed page its own cookies."""
    icons = [
        {
            "src": reverse(f"app-icon-{size}"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in ICON_SIZES_PX
    ]
    manifest = {
        "name": scope.title,
        "short_name": scope.title,
        **dict.fromkeys(("id", "start_url", "scope"), page_path),
        "display": "standalone",
        "theme_color": ACCENT,
        "background_color": "#ffffff",
        "icons": icons,
    }
    return JsonResponse(manifest, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker can serve only the pages under its own path, so it cannot be a static file."""
    return render(request, "volunteer/worker.js", content_type="text/javascript")


@require_safe
@cache_control(max_age=86_400)
def icon(request: HttpRequest, size_px: int) -> HttpResponse:
    return HttpResponse(_icon_png(size_px), content_type="image/png")


@cache
def _icon_png(size_px: int) -> bytes:
    """A ring of sectors around a target, inside the part that no launcher crops."""
    image = Image.new("RGB", (1000, 1000), ACCENT)
    draw = ImageDraw.Draw(image)
    for start_deg in (-80, 40, 160):
        draw.arc((190, 190, 810, 810), start_deg, start_deg + 100, "white", width=110)
    draw.ellipse((410, 410, 590, 590), "white")
    png = io.BytesIO()
    image.resize((size_px, size_px), Image.Resampling.LANCZOS).quantize(16).save(png, "png")
    return png.getvalue()
