"""Small SVG drawings for templates."""

import segno
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from tasks_app.services.results.coverage import Coverage

register = template.Library()


@register.simple_tag
def qr_code(text: str) -> SafeString:
    code = segno.make_qr(text, error="m")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", title="QR code"))


@register.simple_tag
def coverage_ring(coverage: Coverage) -> SafeString:
    sides = zip(coverage.side_states, coverage.ring_points, strict=True)
    # States and numbers hold nothing to escape, and a report draws tens of thousands.
    polygons = "".join(f'<polygon class="{state}" points="{points}"/>' for state, points in sides)
    return format_html(
        '<svg class="ring" viewBox="-50 -50 100 100" role="img" aria-label="{}">{}</svg>',
        coverage.summary,
        mark_safe(polygons),
    )
