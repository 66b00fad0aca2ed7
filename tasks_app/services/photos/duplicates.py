"""A photo that was there already gets what its second sender said of their copy."""

from tasks_app.models import Finding, Photo, PhotoNote


def hand_over_words(copy: Photo, kept: Photo) -> None:
    """Notes and findings travel ahead of their photos, so they name the copy."""
    PhotoNote.objects.filter(photo=copy.pk, volunteer=copy.volunteer_id).update(photo=kept)
    theirs = Finding.objects.filter(volunteer=copy.volunteer_id, photos__icontains=str(copy.pk))
    for pk, named in theirs.values_list("pk", "photos"):
        photos = dict.fromkeys(str(kept.pk) if each == str(copy.pk) else each for each in named)
        Finding.objects.filter(pk=pk).update(photos=list(photos))
