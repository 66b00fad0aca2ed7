from django.db import models


class PendingFile(models.Model):
    """Accounts for a file from before it is written until its photo or upload names it."""

    name = models.CharField(max_length=200, primary_key=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
