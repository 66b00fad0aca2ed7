"""Tells a page's maps which layers there are."""

import json
from dataclasses import asdict

from django import template

from tasks_app.services.basemaps import layers

register = template.Library()


@register.simple_tag(takes_context=True)
def map_layers(context: template.Context) -> str:
    """It also notes their hosts on the request, for the page's content security policy."""
    request = context.get("request")
    is_insider = context.get("is_for_volunteers") or (request and request.user.is_authenticated)
    offered = layers.offered(with_uploaded_imagery=bool(is_insider))
    if request:
        request.tile_origins = sorted({origin for each in offered for origin in each.origins})
    return json.dumps([asdict(each) for each in offered])
