"""What people say of a task or a photo, and what it adds up to."""

import uuid

from django.db import models
from django.utils import timezone

from tasks_app.models.campaign import Campaign
from tasks_app.models.photo import Photo
from tasks_app.models.task import Task
from tasks_app.models.volunteer import Volunteer
from tasks_app.questions import Answers, answer_text


class Statement(models.Model):
    """One person's word at one time, under an id that their device made."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    volunteer = models.ForeignKey(Volunteer, models.SET_NULL, null=True, related_name="%(class)ss")
    by_team = models.BooleanField(default=False, help_text="It stays if its author leaves.")
    made_at = models.DateTimeField(default=timezone.now, help_text="By the author's clock.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def author(self) -> str:
        if self.volunteer is None:
            return "A former editor"
        user = self.volunteer.user
        return user.username if self.by_team and user else str(self.volunteer)


class Proposal(models.Model):
    """A place that is not on a campaign's list. The finding with the same id holds the rest."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        DECLINED = "declined"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="proposals")
    volunteer = models.ForeignKey(Volunteer, models.CASCADE, related_name="proposals")
    title = models.CharField(max_length=200)
    # An urgent report is taken even from a phone that has no position.
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


class Finding(Statement):
    """It belongs to a task, or to a proposal until that is accepted."""

    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="findings")
    proposal = models.OneToOneField(Proposal, models.CASCADE, null=True, related_name="finding")
    answers = models.JSONField(default=dict)
    asked = models.JSONField(default=dict, help_text="Each answer's label and kind at the time.")
    note = models.TextField(blank=True)
    photos = models.JSONField(default=list, help_text="Ids of photos, which may be still to come.")
    seen = models.JSONField(null=True, help_text="For an editor's grade: the usable photos then.")
    is_urgent = models.BooleanField(default=False)
    is_mailed = models.BooleanField(default=False)
    ends_urgency = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["created_at"], condition=models.Q(is_mailed=True), name="mailed_findings"
            )
        ]

    def __str__(self) -> str:
        return f"Finding {self.pk}"

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each question as it was asked, with its answer as text."""
        lines = []
        for key, answer in self.answers.items():
            asked, text = self.asked[key], answer_text(answer)
            given = asked.get("given_as", text)  # Its choice has been renamed since.
            lines.append((asked["label"], text if given == text else f"{text} (as “{given}”)"))
        return lines


class PhotoNote(Statement):
    """With `x` and `y`, as shares of the upright picture's width and height, it marks a spot."""

    # A note travels ahead of its photo, so the row that it names may not be there yet.
    photo = models.ForeignKey(Photo, models.CASCADE, db_constraint=False, related_name="notes")
    # Where a note that came first was sent. It goes with that, should the photo never come.
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    x = models.FloatField(null=True)
    y = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Note {self.pk}"


class Assessment(models.Model):
    """What a task's findings add up to. Only `services.findings.assessments` writes it."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="assessment")
    answers = models.JSONField(default=dict)
    graded = models.JSONField(default=list, help_text="The keys whose answer is an editor's.")
    disputed = models.JSONField(default=list, help_text="The keys on which people differ.")
    findings = models.PositiveIntegerField(default=0)
    is_urgent = models.BooleanField(default=False)
    seen = models.JSONField(null=True, help_text="The usable photos at the latest grade.")
    answered_at = models.DateTimeField(null=True)
    photos_changed = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Assessment of {self.task_id}"


def assessed_answers(task_id: uuid.UUID) -> Answers:
    return Assessment.objects.filter(task=task_id).values_list("answers", flat=True).first() or {}


class EarlierForm(models.Model):
    """Questions that were replaced. A phone with no signal may still be asking them."""

    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    questions = models.JSONField()
    renamed = models.JSONField(default=dict, help_text="By key: its choices' new names.")

    def __str__(self) -> str:
        return f"Earlier form {self.pk}"
