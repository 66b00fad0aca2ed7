"""Small SVG drawings for templates."""

import math

import segno
from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from tasks_app.services.results.coverage import Coverage

register = template.Library()

RING_RADIUS, RING_WIDTH, GAP_DEG = 46, 24, 3


@register.simple_tag
def qr_code(text: str) -> SafeString:
    code = segno.make_qr(text, error="m")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", title="QR code"))


@register.simple_tag
def coverage_ring(coverage: Coverage) -> SafeString:
    """The sides as a ring with north up; higher bands lie farther out."""
    rings = coverage.rings
    step = RING_WIDTH / len(rings)
    slices = (
        (state, _slice(sector, len(ring), RING_RADIUS - RING_WIDTH + band * step, step))
        for band, ring in enumerate(rings)
        for sector, state in enumerate(ring)
    )
    return format_html(
        '<svg class="ring" viewBox="-50 -50 100 100" role="img" aria-label="{}">{}</svg>',
        coverage.summary,
        format_html_join("", '<path class="{}" d="{}"/>', slices),
    )


def _slice(sector: int, count: int, inner: float, width: float) -> str:
    half = 180 / count - min(GAP_DEG, 45 / count)
    start, end = (math.radians(sector * 360 / count + turn) for turn in (-half, half))
    outer, wide = inner + width - 1, int(half > 90)

    def at(angle: float, radius: float) -> str:
        return f"{radius * math.sin(angle):.1f} {-radius * math.cos(angle):.1f}"

    return (
        f"M{at(start, outer)}A{outer:.1f} {outer:.1f} 0 {wide} 1 {at(end, outer)}"
        f"L{at(end, inner)}A{inner:.1f} {inner:.1f} 0 {wide} 0 {at(start, inner)}Z"
    )
