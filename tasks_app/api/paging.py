from rest_framework.pagination import CursorPagination


class Paging(CursorPagination):
    """By cursor, so that uploads during a walk through the pages cause no gap or repeat."""

    ordering = ("created_at", "id")
    page_size = 200
    page_size_query_param = "page_size"
    max_page_size = 1000
