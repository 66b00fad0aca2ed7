"""The one reader of photos' metadata, for the web, the API and the command line."""

from selection.metadata.merging import merge
from selection.metadata.reader import read_head, read_record
from selection.metadata.refusals import MAX_FILE_BYTES, MAX_PIXELS
from selection.metadata.zones import zone_at

__all__ = ["MAX_FILE_BYTES", "MAX_PIXELS", "merge", "read_head", "read_record", "zone_at"]
