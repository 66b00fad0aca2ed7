"""CSV and Excel tables as people really save them."""

from selection.metadata.tables.cells import (
    POSITION_COLUMNS,
    parse_coordinate,
    parse_number,
    parse_position,
)
from selection.metadata.tables.moments import is_day_first, parse_moment
from selection.metadata.tables.rows import (
    MAX_TABLE_BYTES,
    Row,
    TableError,
    find_columns,
    read_table,
)
from selection.metadata.tables.values import has_decimal_commas, measure_in, position_in

__all__ = [
    "MAX_TABLE_BYTES",
    "POSITION_COLUMNS",
    "Row",
    "TableError",
    "find_columns",
    "has_decimal_commas",
    "is_day_first",
    "measure_in",
    "parse_coordinate",
    "parse_moment",
    "parse_number",
    "parse_position",
    "position_in",
    "read_table",
]
