from datetime import datetime

from django.core.exceptions import ValidationError

YEARS = range(1826, 2200)  # From the first photograph on.


def check_year(moment: datetime) -> None:
    if moment.year not in YEARS:
        raise ValidationError(f"The year {moment.year} cannot be right.")
