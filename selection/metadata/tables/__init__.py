"""CSV and Excel tables as people really save them."""

from selection.metadata.tables.cells import (
    POSITION_COLUMNS,
    parse_coordinate,
    parse_number,
    parse_position,
)
from selection.metadata.tables.rows import (
    MAX_TABLE_BYTES,
    Row,
    TableError,
    find_columns,
    read_table,
)

__all__ = [
    "MAX_TABLE_BYTES",
    "POSITION_COLUMNS",
    "Row",
    "TableError",
    "find_columns",
    "parse_coordinate",
    "parse_number",
    "parse_position",
    "read_table",
]
