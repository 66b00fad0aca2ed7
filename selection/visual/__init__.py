"""Stage III's evidence: each photo's features, and which photos match."""

from selection.visual.index import VisualIndex

__all__ = ["VisualIndex"]
