"""Tasks, their runs, their selection and their coverage."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api import task_serializers as shapes
from tasks_app.api.base import ActorView, reused, validated
from tasks_app.models import Run, Task
from tasks_app.services import tasks
from tasks_app.services.base import scheduling
from tasks_app.services.photos import removal
from tasks_app.services.results import coverage, picks
from tasks_app.services.results.audiences import Audience


class TaskFilter(filters.FilterSet):  # type: ignore[misc]
    campaign = filters.UUIDFilter()
    reference = filters.CharFilter()


class TaskView(ActorView):
    serializer_class = shapes.TaskSerializer

    def given_values(self, *, partial: bool) -> dict[str, Any]:
        context = self.get_serializer_context()
        return validated(shapes.TaskSerializer, self.request.data, partial=partial, context=context)


class TaskList(ListModelMixin, TaskView):
    permission_classes = [IsAuthenticated]
    filterset_class = TaskFilter

    def get_queryset(self) -> QuerySet[Task]:
        return access.team_tasks(self.actor)

    def get(self, request: Request) -> Response:
        """The tasks of the caller and of their campaigns."""
        return self.list(request)

    @extend_schema(responses={201: shapes.TaskSerializer})
    def post(self, request: Request) -> Response:
        """Publish a task. A time with no offset is read in the place's own zone."""
        values = self.given_values(partial=False)
        closed = values.pop("is_closed", False)
        task = tasks.publish(owner=self.actor.user, **values)
        tasks.set_closed(task, closed)
        return Response(self.get_serializer(task).data, status=201)


class TaskDetail(TaskView):
    @extend_schema(responses=shapes.TaskTermsSerializer)
    def get(self, request: Request, task_id: str) -> Response:
        """The task's terms. Its team also gets `campaign`, `reference` and `join_url`."""
        task = self.task(Role.ONLOOKER)
        role = access.role_in(self.actor, task)
        if role < Role.VIEWER:
            return Response(shapes.TaskTermsSerializer(task).data)
        return Response(self.get_serializer(task).data)

    def patch(self, request: Request, task_id: str) -> Response:
        """Edit the task, or close it with `closed`. The selection follows."""
        task, values = self.task(Role.EDITOR), self.given_values(partial=True)
        closed = values.pop("is_closed", task.is_closed)
        with transaction.atomic():
            task = tasks.edit_as(self.actor, task, values)
            tasks.set_closed(task, closed)
        return Response(self.get_serializer(task).data)

    def delete(self, request: Request, task_id: str) -> Response:
        """Delete the task and all its photos."""
        removal.remove_task(self.task(Role.OWNER))
        return Response(status=204)


class TaskSelection(ActorView):
    serializer_class = shapes.SelectionSerializer

    def get(self, request: Request, task_id: str) -> Response:
        """The picks, best first, and whether they take in every photo."""
        task = scheduling.refreshed(self.task(Role.VIEWER))
        picked = picks.picked_for(Audience(task, task.photos.all(), is_team=True))
        return Response(reused(self.serializer_class).to_representation(picked))


class TaskCoverage(ActorView):
    serializer_class = shapes.CoverageSerializer

    def get(self, request: Request, task_id: str) -> Response:
        """Each sector's outline, and whether it is covered, weak or missing."""
        found = coverage.of_task(self.task(Role.ONLOOKER))
        return Response(reused(self.serializer_class).to_representation(found))


class SideOff(ActorView):
    """One side at a time, so that two editors never undo each other's choice."""

    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, task_id: str, sector: int) -> Response:
        """Switch a side off: nobody is sent there, and the task is complete without it."""
        tasks.switch_side(self.task(Role.EDITOR), sector, is_needed=False)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, task_id: str, sector: int) -> Response:
        """Switch it on again, or switch on a party wall whose neighbour has fallen."""
        tasks.switch_side(self.task(Role.EDITOR), sector, is_needed=True)
        return Response(status=204)


class TaskRuns(ListModelMixin, ActorView):
    serializer_class = shapes.RunSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return self.task(Role.VIEWER).runs.all()

    def get(self, request: Request, task_id: str) -> Response:
        """The latest runs."""
        return self.list(request)

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, task_id: str) -> Response:
        """Select again from scratch, ignoring the earlier picks."""
        tasks.rerun(self.task(Role.EDITOR))
        return Response(status=202)


class Layout(ActorView):
    permission_classes = [IsAuthenticated]
    serializer_class = shapes.LayoutSerializer

    @extend_schema(parameters=[shapes.LayoutQuerySerializer])
    def get(self, request: Request) -> Response:
        """The sectors and time zone that a task with these settings would have."""
        return self._of(request.query_params)

    @extend_schema(request=shapes.LayoutQuerySerializer)
    def post(self, request: Request) -> Response:
        """The same for settings in JSON, which may hold a `shape` or a `station`."""
        return self._of(request.data)

    def _of(self, given: Any) -> Response:
        draft = Task(title="Draft", **validated(shapes.LayoutQuerySerializer, given))
        tasks.validate(draft)
        layout = self.get_serializer(coverage.before_any_photo(draft.spec())).data
        return Response(layout | {"timezone": draft.timezone})
