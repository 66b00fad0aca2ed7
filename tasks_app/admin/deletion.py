from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

Row = TypeVar("Row", bound=Model)


class DeletesThroughService(admin.ModelAdmin[Row]):
    """Subclasses give `delete_queryset`, which takes the stored files along with the rows."""

    goes_with_it = "every photo in it"

    def delete_model(self, request: HttpRequest, obj: Row) -> None:
        self.delete_queryset(request, self.model._default_manager.filter(pk=obj.pk))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django's own summary would list every photo and job of a task.
        names = [f"{each}, with {self.goes_with_it}" for each in objs]
        refused = {str(each) for each in objs if not self.has_delete_permission(request, each)}
        return names, {self.opts.verbose_name_plural: len(names)}, refused, []
