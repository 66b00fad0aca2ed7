"""What the API's views share."""

from functools import cache, cached_property
from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.serializers import BaseSerializer

from tasks_app import access
from tasks_app.access import Actor, Role, Scope
from tasks_app.identity import actor_of
from tasks_app.models import Campaign, Photo, Task


class ActorView(GenericAPIView[Any]):
    metadata_class = None  # The schema describes each call; OPTIONS would need a queryset.

    @cached_property
    def actor(self) -> Actor:
        return actor_of(self.request)

    def task(self, needed: Role) -> Task:
        return access.get_task(self.actor, self.kwargs["task_id"], needed)

    def campaign(self, needed: Role) -> Campaign:
        return access.get_campaign(self.actor, self.kwargs["campaign_id"], needed)

    def scope(self, needed: Role) -> Scope:
        """The task or the campaign that the URL names."""
        return self.campaign(needed) if "campaign_id" in self.kwargs else self.task(needed)

    def photo(self, needed: Role) -> Photo:
        return access.get_photo(self.actor, self.kwargs["photo_id"], needed)


@cache
def reused(serializer: type[BaseSerializer[Any]], **context: bool) -> BaseSerializer[Any]:
    """One instance for every request, since building its fields takes longer than using them."""
    return serializer(context=context)


def validated(serializer: type[BaseSerializer[Any]], data: Any, **options: Any) -> dict[str, Any]:
    checked = serializer(data=data, **options)
    checked.is_valid(raise_exception=True)
    return dict(checked.validated_data)
