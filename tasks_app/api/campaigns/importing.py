"""Importing a list of targets, or previewing what that would do."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.wording import metres
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.services.targets import importing, lists
from tasks_app.services.targets.importing import Action, Plan, Step
from tasks_app.services.targets.sources import Choices

ERRORS_IN_DETAIL = 3
DERIVED_FIELDS = ("timezone", "extent_m", "side_count", "party_walls", "bared_walls", "sides_off")
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
}


class PreviewSerializer(serializers.Serializer[Any]):
    preview = serializers.BooleanField(default=False, help_text="Answer, but change nothing.")


class TargetFileSerializer(PreviewSerializer):
    file = serializers.FileField(allow_empty_file=True, help_text="A table or a map file.")
    sheet = serializers.CharField(
        required=False, trim_whitespace=False, help_text="A workbook's, or a map file's layer."
    )
    epsg = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=999_999,
        help_text="The projection's code, such as 32633. It overrides the file's own.",
    )
    encoding = serializers.ChoiceField(
        list(ENCODINGS), required=False, help_text="Of a CSV file, if it is detected wrongly."
    )


class ImportedRowSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField(help_text="As a spreadsheet counts; in a map, the feature.")
    action = serializers.ChoiceField([each.value for each in Action])
    id = serializers.UUIDField(allow_null=True, help_text="Null for a task that is not made yet.")
    reference = serializers.CharField(allow_blank=True)
    title = serializers.CharField()
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    shape = serializers.JSONField(allow_null=True, help_text="A GeoJSON geometry.")
    sides = serializers.IntegerField(allow_null=True, help_text="Of its shape.")
    attributes = serializers.DictField()
    changes = serializers.ListField(child=serializers.CharField())
    moved = serializers.CharField(allow_null=True, help_text="How far, such as `12 m`.")


class ImportSerializer(serializers.Serializer[Any]):
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    attribute_columns = serializers.ListField(
        child=serializers.CharField(), help_text="The other columns, kept as `attributes`."
    )
    needs_projection = serializers.BooleanField(help_text="Send it again with `epsg`.")
    ignored_columns = serializers.ListField(child=serializers.CharField())
    skipped_rows = serializers.ListField(
        child=serializers.IntegerField(), help_text="Units, totals and notes."
    )
    sheet = serializers.CharField(allow_null=True, help_text="The one sheet that was read.")
    sheets = serializers.ListField(child=serializers.CharField(), help_text="All of a workbook's.")
    left_out_sheets = serializers.ListField(child=serializers.CharField())
    encoding = serializers.CharField(allow_null=True, help_text="What a CSV file was read as.")
    encodings = serializers.DictField(
        child=serializers.CharField(), help_text="Those to choose from, with their labels."
    )
    rows = ImportedRowSerializer(many=True)


class ImportTargets(ActorView):
    @extend_schema(
        parameters=[PreviewSerializer],
        request={"multipart/form-data": TargetFileSerializer},
        responses=ImportSerializer,
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """Make or update one task for each row, all or nothing.

        Bad rows answer 400, with the code `bad_rows` and `errors`, each a `row` and a `message`.
        """
        campaign = self.campaign(Role.EDITOR)
        values = validated(TargetFileSerializer, request.data)
        in_query = validated(PreviewSerializer, request.query_params)
        choices = Choices(values.get("sheet"), values.get("encoding"), values.get("epsg"))
        listed = lists.read(values["file"], choices)
        is_preview = values["preview"] or in_query["preview"]
        do = importing.plan if is_preview else importing.carry_out
        plan = do(campaign, listed, self.actor.user)
        answer = {
            "attribute_columns": listed.attribute_columns,
            "needs_projection": listed.needs_projection,
            "ignored_columns": listed.ignored_columns,
            "skipped_rows": listed.skipped_rows,
            "sheet": listed.sheet,
            "sheets": listed.sheets,
            "left_out_sheets": listed.left_out_sheets,
            "encoding": listed.encoding,
            "encodings": ENCODINGS,
            "rows": [*map(_row, plan.steps)],
        }
        if plan.errors:
            return Response(_refusal(plan) | answer, status=400)
        actions = {"created": Action.CREATE, "updated": Action.UPDATE, "unchanged": Action.KEEP}
        return Response({name: len(plan.having(each)) for name, each in actions.items()} | answer)


def _refusal(plan: Plan) -> dict[str, Any]:
    first = " ".join(f"Row {each.row}: {each.message}" for each in plan.errors[:ERRORS_IN_DETAIL])
    more = len(plan.errors) - ERRORS_IN_DETAIL
    return {
        "detail": f"Nothing was imported. {first}" + (f" And {more:,} more." if more > 0 else ""),
        "code": "bad_rows",
        "errors": [*map(asdict, plan.errors)],
    }


def _row(step: Step) -> dict[str, Any]:
    task = step.task
    return {
        "row": step.row,
        "action": step.action,
        "id": None if task._state.adding else task.pk,
        "reference": task.reference,
        "title": task.title,
        "lat": task.lat,
        "lon": task.lon,
        "shape": task.shape,
        "sides": task.side_count,
        "attributes": task.attributes,
        "changes": [name for name in step.changes if name not in DERIVED_FIELDS],
        "moved": metres(step.moved_m) if step.moved_m else None,
    }
