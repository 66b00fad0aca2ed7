"""Where a volunteer should stand next."""

from dataclasses import replace
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from selection.geo import Point, wrap_longitude
from selection.metadata.view import true_heading
from selection.prefilter import HAND_HEIGHT_M
from selection.sectors import compass_point
from selection.side_names import side_name
from selection.wording import clock, metres
from tasks_app.access import Scope, tasks_in
from tasks_app.api.base import reused, validated
from tasks_app.api.guidance_serializers import (
    GAP,
    AskingSerializer,
    GuidanceSerializer,
    NearbyTaskSerializer,
    NearbyTasksSerializer,
    PlaceSerializer,
)
from tasks_app.api.intake import SenderView
from tasks_app.api.keep_out import area_json
from tasks_app.api.task_serializers import CoverageSerializer
from tasks_app.models import Task
from tasks_app.services.guiding import guidance, targets
from tasks_app.services.guiding.guidance import Guidance, State
from tasks_app.services.guiding.needs import Needs, hand_band
from tasks_app.services.guiding.planning import Stop
from tasks_app.services.people import volunteers


class Guide(SenderView):
    @extend_schema(parameters=[PlaceSerializer], responses=NearbyTasksSerializer)
    def get(self, request: Request, **ids: str) -> Response:
        """The tasks nearest to a place, nearest first. Nothing is claimed."""
        scope, place = self.destination(), validated(PlaceSerializer, request.query_params)
        volunteer = volunteers.volunteer_for(self.actor)
        nearby = targets.nearest(volunteer, scope, (place["lat"], place["lon"]))
        return Response(NearbyTasksSerializer({"nearby": nearby}).data)

    @extend_schema(request=AskingSerializer, responses=GuidanceSerializer)
    def post(self, request: Request, **ids: str) -> Response:
        """Claim the nearest side that needs a photo. The position is not stored."""
        scope, asked = self.destination(), validated(AskingSerializer, request.data)
        volunteer = volunteers.volunteer_for(self.actor)
        if asked.get("offer_again"):
            guidance.take_back_reports(volunteer, scope)
        for name, act in [
            ("reachable", guidance.take_back_report),
            ("unreachable", guidance.report_unreachable),
        ]:
            for side in asked.get(name, []):
                # A report made with no signal may name a task that has gone since.
                if task := tasks_in(scope).filter(pk=side["task"]).first():
                    act(volunteer, task, side["bearing_deg"], side["sector"])
        found = guidance.guide(volunteer, scope, asked["position"], asked.get("task"))
        answer = _described(found, scope, asked["position"])
        if asked.get("around") and asked["position"]:
            near = targets.nearest(volunteer, scope, asked["position"], targets.TARGETS_AROUND)
            answer["around"] = [*map(reused(NearbyTaskSerializer).to_representation, near)]
        return Response(answer)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **ids: str) -> Response:
        """Give the claim up, so that someone else is sent there."""
        self.destination()
        guidance.release(volunteers.volunteer_for(self.actor))
        return Response(status=204)


def _described(found: Guidance, scope: Scope, position: Point | None) -> dict[str, Any]:
    needs = found.needs
    return {
        "status": found.state,
        "message": _message(found, scope),
        "note": _note(found),
        "task": needs and needs.task.pk,
        "title": needs and needs.task.title,
        "coverage": needs and reused(CoverageSerializer).to_representation(needs.coverage),
        "descriptions": _descriptions(found, scope),
        "coming": sorted(needs.coming & needs.wanted - {*needs.gaps}) if needs else [],
        "band": hand_band(needs.spec) if needs else 0,
        "route": [_waypoint(stop) for stop in found.route],
        "keep_out": [area_json(area) for area in found.keep_out],
        "expires_at": found.expires_at,
        "declination_deg": true_heading(0, position, timezone.now()) if position else 0,
    }


def _descriptions(found: Guidance, scope: Scope) -> dict[str, str]:
    """The scope's own was shown with the terms."""
    needs = filter(None, [found.needs, *(stop.errand.needs for stop in found.route)])
    texts = {str(each.task.pk): each.task.description for each in needs}
    return {pk: text for pk, text in texts.items() if text not in ("", scope.description)}


def _waypoint(stop: Stop) -> dict[str, Any]:
    errand, spot = stop.errand, stop.spot
    task = errand.needs.task
    return {
        "task": task.pk,
        "sector": errand.sector,
        "bearing_deg": errand.bearing_deg,
        "side": _(compass_point(errand.bearing_deg)),
        **_place(spot.point),
        "within_m": round(spot.within_m, 1),
        "kind": errand.kind or GAP,
        "name": _side_name(errand.sector, errand.needs),
        "heading_deg": round(spot.heading_deg, 1) % 360,
        "face": _place(spot.face),
        "fits": spot.fits,
        "way": [*map(_place, stop.way.corners)],
        "way_m": round(stop.way.length_m),
        "target": {
            name: getattr(task, name) for name in ("title", "lat", "lon", "shape", "station")
        },
    }


def _place(point: Point) -> dict[str, float]:
    return {"lat": round(point[0], 7), "lon": round(wrap_longitude(point[1]), 7)}


def _side_name(sector: int, needs: Needs) -> str:
    """Without its heights, as everyone on foot is in one band."""
    if sector in needs.gaps:
        return _("gap in the 3D model")
    return side_name(
        sector,
        0,
        replace(needs.spec, height_bands=1) if needs.spec.height_bands > 1 else needs.spec,
        _,
    )


def _message(found: Guidance, scope: Scope) -> str:
    needs = found.needs
    match found.state:
        case State.CLOSED:
            return _why_closed(scope)
        case State.CHECKING:
            return _("Checking your photos…")
        case State.UNREACHABLE:
            return _("Only the sides that you can't get to are left. Thank you!")
        case State.COMPLETE:
            if needs and needs.spec.station and isinstance(scope, Task):
                return needs.coverage.summary
            if needs and not needs.coverage.is_complete:
                return _("Every side is covered from here. The rest needs another height")
            return _("Every side is covered. Thank you!")
    assert needs is not None
    if station := needs.spec.station:
        text = _("Stand at %(title)s and face %(direction)s")
        return text % {
            "title": needs.task.title,
            "direction": _(compass_point(station.heading_deg)),
        }
    directions = (compass_point(needs.bearing_deg(each)) for each in sorted(needs.open_to_them))
    sides = [_(each) for each in dict.fromkeys(directions)]
    if len(sides) > 3:
        text = _("Photograph %(title)s from the sides that are not covered yet")
    else:
        text = _("Photograph %(title)s from the %(sides)s")
    return text % {"title": needs.task.title, "sides": " / ".join(sides)}


def _why_closed(scope: Scope) -> str:
    starts_at = scope.spec().starts_at if isinstance(scope, Task) else None
    if starts_at and starts_at > timezone.now() and not scope.closed_since:
        return _("This task starts %(time)s") % {"time": clock(starts_at)}
    return _("No new photos are wanted now")


def _note(found: Guidance) -> str:
    if found.route and found.route[0].errand.gap:
        return _("The 3D model needs a photo from this spot")
    lowest_m = found.needs.spec.min_height_m if found.needs else None
    if lowest_m is None or lowest_m <= HAND_HEIGHT_M:
        return ""
    text = _("Photos must be from at least %(height)s above the ground")
    return text % {"height": metres(lowest_m)}
