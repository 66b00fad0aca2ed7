from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request


class Paging(CursorPagination):
    """By cursor, so that uploads during a walk through the pages cause no gap or repeat."""

    ordering = ("created_at", "id")
    page_size = 200
    page_size_query_param = "page_size"
    max_page_size = 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        try:
            return super().paginate_queryset(queryset, request, view)
        except OverflowError:
            raise NotFound(self.invalid_cursor_message) from None
