"""The limits on a file, and every reason for refusing one.

The sentences have no variable parts, so the web app translates `record.error` by lookup.
"""

from selection.wording import gettext_noop

MAX_FILE_BYTES = 100 * 2**20
MAX_PIXELS = 250_000_000
MAX_TRACK_BYTES = 20 * 2**20

EMPTY = gettext_noop("The file is empty. Send the photo again")
NOT_A_PHOTO = gettext_noop("This is not a photo. Send a JPEG, HEIC, PNG, WebP, AVIF or TIFF file")
CUT_SHORT = gettext_noop("The file is cut short. Copy it from the camera and send it again")
DAMAGED = gettext_noop("The file is damaged. Copy it from the camera and send it again")
CANNOT_OPEN = gettext_noop("The file cannot be opened. Check that it is there and may be read")
TOO_MANY_BYTES = gettext_noop("The file is too large: the limit is 100 MB. Send a smaller copy")
TOO_MANY_PIXELS = gettext_noop(
    "The photo is too large: the limit is 250 megapixels. Send a smaller copy"
)
NO_MEMORY = gettext_noop(
    "The photo is too large to open here. Send it as a JPEG, or a smaller copy"
)
RAW = gettext_noop("This is a RAW file. Export it as a JPEG with its location kept, and send that")
VIDEO = gettext_noop("This is a video. Take photos instead, or save single frames and send those")
OTHER_FORMAT = gettext_noop("This kind of image is not taken. Save it as a JPEG and send that")
ARCHIVE = gettext_noop("This is an archive or a document. Send the photos in it one by one")

SIDECAR_DAMAGED = gettext_noop("The sidecar file is damaged. Export it again")
SIDECAR_TOO_LARGE = gettext_noop("The sidecar file is too large: the limit is 4 MB")
TRACK_DAMAGED = gettext_noop("The track is damaged, or is not GPX. Export it again as GPX")
TRACK_MISSES = gettext_noop(
    "The track covers no photo that lacks a position. Check the camera's clock"
)
TRACK_TOO_LARGE = gettext_noop("The track is too large: the limit is 20 MB. Export one day of it")
TRACK_UNTIMED = gettext_noop("The file has no track points with times. Export the recorded track")


class UnreadablePhoto(Exception):
    """Its text is one of the sentences above."""


class UnreadableSidecar(Exception):
    """For a sidecar or a track. Its text is one of the sentences above."""
