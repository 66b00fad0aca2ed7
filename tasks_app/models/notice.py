from django.db import models
from django.utils import timezone


class Notice(models.Model):
    """An e-mail still to send. The row goes once the mail server has taken it."""

    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.subject} to {self.recipient}"
