from django.db import models


class Submission(models.Model):
    """A form that has been acted on, and the page that it led to. It holds nothing typed."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    location = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.fingerprint
