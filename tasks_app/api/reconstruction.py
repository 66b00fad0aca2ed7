"""A task's set for a 3D model, and its preview."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection import reconstruction
from selection.reconstruction.workspace import Preview
from selection.structure import Structure
from tasks_app.access import Role
from tasks_app.api.base import ActorView
from tasks_app.models import ModelPreview, Task
from tasks_app.services.reconstruction import previews, sets
from tasks_app.services.reconstruction.plans import Plan


class ModelGapSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text="split, weak or open")
    why = serializers.CharField()
    between = serializers.ListField(child=serializers.UUIDField())
    lat = serializers.FloatField(allow_null=True)
    lon = serializers.FloatField(allow_null=True)
    heading_deg = serializers.FloatField(allow_null=True)


class SolvedCameraSerializer(serializers.Serializer[Any]):
    photo = serializers.UUIDField()
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    heading_deg = serializers.FloatField()


class ModelPreviewSerializer(serializers.Serializer[Any]):
    state = serializers.CharField(help_text="building, built or failed")
    summary = serializers.CharField()
    error = serializers.CharField(default="")
    done = serializers.IntegerField(required=False)
    total = serializers.IntegerField(required=False)
    models = serializers.ListField(
        child=serializers.ListField(child=serializers.UUIDField()), default=list
    )
    left_out = serializers.ListField(
        child=serializers.UUIDField(),
        default=list,
        help_text="The picks that are not in the first model.",
    )
    cameras = SolvedCameraSerializer(many=True, default=list, help_text="If GPS placed it.")
    bounds = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()), allow_null=True, default=None
    )
    plan_url = serializers.CharField(required=False)


class ModelSetSerializer(serializers.Serializer[Any]):
    verdict = serializers.CharField()
    groups = serializers.ListField(child=serializers.ListField(child=serializers.UUIDField()))
    gaps = ModelGapSerializer(many=True)
    preview = ModelPreviewSerializer(allow_null=True)
    how_to_install = serializers.CharField(allow_null=True)


class Model(ActorView):
    serializer_class = ModelSetSerializer

    def get(self, request: Request, task_id: UUID) -> Response:
        """Whether the picks join, their gaps, and the preview if there is one."""
        return self._state(self.task(Role.VIEWER))

    @extend_schema(request=None, responses={202: ModelSetSerializer})
    def post(self, request: Request, task_id: UUID) -> Response:
        """Build a preview from the present picks, unless one is being built."""
        previews.ask_for(task := self.task(Role.EDITOR))
        return self._state(task, status=202)

    @extend_schema(responses={200: ModelSetSerializer})
    def delete(self, request: Request, task_id: UUID) -> Response:
        """Stop the build, or remove the preview."""
        previews.discard(task := self.task(Role.EDITOR))
        return self._state(task)

    def _state(self, task: Task, status: int = 200) -> Response:
        structure, preview = sets.structure_of(task.pk) or Structure(), previews.preview_of(task.pk)
        state = {
            "verdict": sets.verdict(structure, preview),
            "groups": structure.groups,
            "gaps": structure.gaps,
            "preview": preview and _described(preview, structure),
            "how_to_install": None
            if reconstruction.is_installed()
            else reconstruction.HOW_TO_INSTALL,
        }
        return Response(self.get_serializer(state).data, status)


class ModelPlan(ActorView):
    @extend_schema(responses={(200, "image/svg+xml"): OpenApiTypes.STR})
    def get(self, request: Request, task_id: UUID) -> HttpResponse:
        """The preview's points and cameras from above. It fills the preview's `bounds`."""
        preview = previews.preview_of(self.task(Role.VIEWER).pk)
        if preview is None or not preview.solved:
            raise Http404
        plan = Plan.of(Preview.from_json(preview.solved))
        drawing = render_to_string("reconstruction/plan.svg", {"plan": plan})
        return HttpResponse(
            drawing, "image/svg+xml", headers={"Cache-Control": "private, no-cache"}
        )


def _described(preview: ModelPreview, structure: Structure) -> dict[str, object]:
    is_outdated = preview.names and set(preview.names) != set(structure.picks)
    since = " The picks have changed since." if is_outdated else ""
    if preview.state == ModelPreview.State.FAILED:
        summary = f"The last try made no model.{since}"
        return {"state": preview.state, "summary": summary, "error": preview.error}
    if preview.state == ModelPreview.State.BUILDING:
        label, done, total = preview.step or ("Waiting for a worker", 0, 0)
        summary = f"{label}: {done:,} of {total:,}" if total else label
        return {"state": preview.state, "summary": summary, "done": done, "total": total}
    solved = Preview.from_json(preview.solved)
    summary = solved.summary(len(preview.names)) + since
    cameras = [
        {"photo": each.id, "heading_deg": each.heading_deg}
        | dict(zip(("lat", "lon"), solved.position(each.east, each.north), strict=True))
        for each in (solved.cameras if solved.origin else ())
    ]
    address = reverse("api-model-plan", args=[preview.task_id])
    return {
        "state": preview.state,
        "summary": summary,
        "models": solved.models,
        "left_out": [each for each in preview.names if each not in solved.models[0]],
        "cameras": cameras,
        "bounds": Plan.of(solved).bounds,
        "plan_url": f"{address}?built={preview.changed_at.timestamp():.0f}",
    }
