"""Webhooks, and the log of what was sent to them."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.paging import Paging
from tasks_app.api.photo_serializers import CountSerializer
from tasks_app.models import Delivery, Webhook
from tasks_app.services.webhooks import events, outbox, subscribing


class WebhookSerializer(serializers.Serializer[Webhook]):
    id = serializers.UUIDField(read_only=True)
    url = serializers.CharField(max_length=2000)
    events = serializers.ListField(
        child=serializers.ChoiceField(Webhook.Event.choices),
        default=Webhook.Event.values,
        allow_empty=False,
        max_length=len(Webhook.Event),
    )
    secret = serializers.CharField(read_only=True, help_text="Verifies each message's signature.")
    is_off = serializers.BooleanField(read_only=True, help_text="`retry/` switches it on again.")
    created_at = serializers.DateTimeField(read_only=True)


class AttemptSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    outcome = serializers.CharField()
    status = serializers.IntegerField(allow_null=True)


class DeliverySerializer(serializers.Serializer[Delivery]):
    id = serializers.UUIDField()
    event = serializers.CharField()
    body = serializers.CharField()
    state = serializers.CharField(help_text="waiting, delivered or failed")
    log = AttemptSerializer(many=True)
    due_at = serializers.DateTimeField(help_text="While it waits: its next attempt.")
    created_at = serializers.DateTimeField()


class LatestFirst(Paging):
    ordering = ("-created_at", "id")
    page_size = 50


class WebhookView(ListModelMixin, ActorView):
    def webhooks(self) -> QuerySet[Webhook]:
        return events.webhooks_of(self.scope(Role.OWNER))

    def webhook(self) -> Webhook:
        return get_object_or_404(self.webhooks(), pk=self.kwargs["webhook_id"])


class Webhooks(WebhookView):
    serializer_class = WebhookSerializer
    queryset = Webhook.objects.none()

    def get_queryset(self) -> QuerySet[Webhook]:
        return self.webhooks()

    def get(self, request: Request, **ids: str) -> Response:
        """The webhooks. A task in a campaign has the campaign's."""
        return self.list(request)

    @extend_schema(responses={200: WebhookSerializer, 201: WebhookSerializer})
    def post(self, request: Request, **ids: str) -> Response:
        """Add a webhook. For an address that has one, this sets its events and answers 200."""
        scope, values = self.scope(Role.OWNER), validated(WebhookSerializer, request.data)
        webhook, is_new = subscribing.subscribe(scope, values["url"], values["events"])
        return Response(self.get_serializer(webhook).data, status=201 if is_new else 200)


class WebhookDetail(WebhookView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, **ids: str) -> Response:
        """Remove the webhook, with its log and what still waits for it."""
        self.webhook().delete()
        return Response(status=204)


class Deliveries(WebhookView):
    serializer_class = DeliverySerializer
    queryset = Delivery.objects.none()
    pagination_class = LatestFirst

    def get_queryset(self) -> QuerySet[Delivery]:
        return self.webhook().deliveries.filter(task__deleted_at=None)

    def get(self, request: Request, **ids: str) -> Response:
        """The delivery log, the latest first."""
        return self.list(request)

    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, **ids: str) -> Response:
        """Send a test message."""
        return Response(self.get_serializer(events.send_test(self.webhook())).data, status=202)


class Retry(WebhookView):
    @extend_schema(request=None, responses=CountSerializer)
    def post(self, request: Request, **ids: str) -> Response:
        """Switch the webhook on, and send all that is not delivered again, now."""
        return Response({"count": outbox.send_again(self.webhook())})
