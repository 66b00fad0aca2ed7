"""Small SVG drawings for templates."""

import segno
from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from selection.sectors import sector_count
from tasks_app.services.results import ring
from tasks_app.services.results.coverage import Coverage

register = template.Library()


@register.simple_tag
def qr_code(text: str) -> SafeString:
    code = segno.make_qr(text, error="m")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", title="QR code"))


@register.simple_tag
def coverage_ring(coverage: Coverage) -> SafeString:
    polygons = ring.small_polygons(coverage.spec.height_bands, sector_count(coverage.spec))
    sides = zip(coverage.side_states, polygons, strict=True)
    return format_html(
        '<svg class="ring" viewBox="-50 -50 100 100" role="img" aria-label="{}">{}</svg>',
        coverage.summary,
        format_html_join("", '<polygon class="{}" points="{}"/>', sides),
    )
