"""The OpenAPI schema: the refusals that every call shares, and a view that builds it once."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularAPIView

REFUSAL = {
    "type": "object",
    "description": "`detail` in plain words, or the problems of each wrong field under its name.",
    "properties": {"detail": {"type": "string"}, "code": {"type": "string"}},
    "additionalProperties": True,
}
REFUSED_BECAUSE = {
    "4XX": "The request was refused.",
    "503": "The database or the storage is away. Try again after `Retry-After` seconds.",
    "507": "The disk is full. Try again after `Retry-After` seconds.",
}


def add_refusals(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Refusal"] = REFUSAL
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, description in REFUSED_BECAUSE.items():
                refusal = {"description": description, "content": content}
                operation["responses"].setdefault(status, refusal)
    return result


@cache
def whole_schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class _Prebuilt(SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return whole_schema()


class SchemaView(SpectacularAPIView):
    generator_class = _Prebuilt
    # JSON first: it is also YAML, and takes a hundredth of the time to write.
    renderer_classes = SpectacularAPIView.renderer_classes[::-1]
