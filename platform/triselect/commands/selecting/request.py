"""The options that `select` and `compare` share, checked before any photo is read."""

import hashlib
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import reduce
from pathlib import Path
from typing import Any

import click

from selection.cache import FolderCache
from selection.methods.options import OPTION_OWNERS, option_values
from selection.photos import Cache, Photo
from selection.task import Period, Purpose, TaskError, TaskSpec
from triselect.commands.terminal import BadInput, parse_zone

_INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT_FILE = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)


def _parse_options(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, float]:
    values = {}
    for pair in pairs:
        name, _, number = pair.partition("=")
        try:
            values[name.strip()] = float(number)
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not NAME=NUMBER, like tau=0.4") from None
    return values


_OPTIONS = (
    click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path)),
    click.option("--task", type=_INPUT_FILE, help="The task's constraints, as JSON."),
    click.option("--budget", type=int, metavar="N", help="Pick at most N photos."),
    click.option(
        "--purpose",
        type=click.Choice([each.value for each in Purpose]),
        help="What the photos are for. [default: survey]",
    ),
    click.option(
        "--period",
        type=click.Choice([each.value for each in Period]),
        help="The step of a time series. [default: week]",
    ),
    click.option("--sigma", type=float, help="The paper method's kernel width."),
    click.option("--tau", type=float, help="The paper method's edge threshold."),
    click.option(
        "--option",
        "options",
        multiple=True,
        metavar="NAME=NUMBER",
        callback=_parse_options,
        help="Any method's option; may be repeated.",
    ),
    click.option(
        "--metadata",
        type=_INPUT_FILE,
        help="A GPX track, or a table of places and times, for untagged photos.",
    ),
    click.option(
        "--timezone",
        metavar="ZONE",
        callback=parse_zone,
        help="For clocks that name no zone and no place. [default: the task's, else UTC]",
    ),
    click.option(
        "--json",
        "json_path",
        type=_OUTPUT_FILE,
        is_flag=False,
        flag_value="-",
        help="Write the result. With - or no file, print it.",
    ),
    click.option("--report", type=_OUTPUT_FILE, help="Write a self-contained HTML report."),
)


def request_options(command: Callable[..., None]) -> Callable[..., None]:
    return reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), command)


@dataclass(frozen=True, slots=True)
class Request:
    folder: Path
    task: TaskSpec
    task_file: Path | None
    table: Path | None
    zone: tzinfo | None
    typed_options: Mapping[str, float]

    def check_options_apply(self, methods: Collection[str]) -> None:
        for name in self.typed_options:
            if OPTION_OWNERS[name] not in methods:
                raise BadInput(f"{name} applies only with --method {OPTION_OWNERS[name]}")

    def load_photos(self, cache: Cache | None = None) -> list[Photo]:
        from selection.folder import load_folder
        from selection.metadata.zones import task_zone
        from selection.tables.files import TableError

        zone = self.zone or task_zone(self.task)
        try:
            return load_folder(self.folder, zone=zone, table=self.table, cache=cache)
        except TableError as error:
            raise BadInput(f"{self.table}: {error}") from error

    def cache(self) -> FolderCache:
        """One for each folder of photos, in the user's cache folder."""
        from platformdirs import user_cache_path

        name = hashlib.sha256(os.fsencode(self.folder.resolve())).hexdigest()[:16]
        return FolderCache(user_cache_path("triselect", appauthor=False) / name)


def read_request(given: Mapping[str, Any]) -> Request:
    """`given` holds the values of `request_options`. Flags override the task file."""
    from selection.task_file import TaskFileError, read_task_file

    path, zone = given["task"], given["timezone"]
    try:
        task = read_task_file(path, zone=zone) if path else TaskSpec()
    except (TaskError, TaskFileError) as error:
        raise BadInput(f"{path}: {error}") from error
    named = {name: given[name] for name in ("sigma", "tau") if given[name] is not None}
    options = given["options"] | named
    flags = {name: given.get(name) for name in ("budget", "method", "purpose", "period")}
    try:
        task = replace(task, method_options={**task.method_options, **options})
        task = TaskSpec.from_json(
            task.to_json() | {name: value for name, value in flags.items() if value is not None}
        )
        option_values(task)
    except TaskError as error:
        raise BadInput(str(error)) from error
    if flags["period"] and task.purpose is not Purpose.TIME_SERIES:
        raise BadInput("--period applies only with --purpose time-series")
    return Request(given["folder"], task, path, given["metadata"], zone, options)
