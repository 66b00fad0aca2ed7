"""The options that the commands which select share, checked before any photo is read."""

import hashlib
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import reduce
from pathlib import Path
from typing import Any

import click

from selection.cache import FolderCache
from selection.methods import catalogue
from selection.photos import Cache, Photo
from selection.task import DEFAULT_METHOD, Period, Purpose, TaskError, TaskSpec
from triselect.commands.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    folder_argument,
    metadata_option,
    timezone_option,
)
from triselect.commands.terminal import BadInput, blaming, plain

METHODS_HELP = f"One of {', '.join(catalogue.BUILT_IN)}, an installed method, or MODULE:FUNCTION"

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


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


def _bundle(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda wrapped, each: each(wrapped), reversed(options), command)


folder_options = _bundle(
    folder_argument,
    click.option("--task", type=INPUT_FILE, help="The task's constraints, as JSON."),
    click.option("--budget", type=int, metavar="N", help="Pick at most N photos."),
    metadata_option,
    timezone_option,
)
method_options = _bundle(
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
)
method_option = click.option(
    "--method",
    metavar="NAME",
    callback=lambda context, option, name: name and known_method(name),
    help=f"{METHODS_HELP}. [default: {DEFAULT_METHOD}]",
)
json_option = click.option(
    "--json",
    "json_path",
    type=OUTPUT_FILE,
    is_flag=False,
    flag_value="-",
    help="Write the result. With - or no file, print it.",
)
report_option = click.option(
    "--report", type=OUTPUT_FILE, help="Write a self-contained HTML report."
)


def known_method(name: str) -> str:
    """`module:function` is looked for in the current folder too, after the installed packages."""
    if ".py:" in name or name.endswith(".py"):
        raise click.BadParameter("name the module and its function without .py, like mine:choose")
    try:
        if ":" in name:
            sys.path.append(str(Path.cwd()))
            catalogue.register(name)
        catalogue.entry_of(name)
    except TaskError as error:
        raise click.BadParameter(plain(error.problem)) from error
    return name


@dataclass(frozen=True, slots=True)
class Request:
    folder: Path
    task: TaskSpec
    task_file: Path | None
    table: Path | None
    zone: tzinfo | None
    typed_options: Mapping[str, float]

    def check_options_apply(self, methods: Collection[str], swept: Iterable[str] = ()) -> None:
        for name in (*self.typed_options, *swept):
            if not any(name in catalogue.entry_of(each).options for each in methods):
                owner = catalogue.owner_of(name)
                raise BadInput(f"{name} applies only with --method {owner}")

    def check_outside(self, out: Path) -> None:
        if out.resolve().is_relative_to(self.folder.resolve()):
            raise BadInput(
                "--out must lie outside the folder, or its files would be taken for photos"
            )

    def load_photos(self, cache: Cache | None = None) -> list[Photo]:
        from selection.folder import load_folder
        from selection.metadata.zones import task_zone
        from selection.tables.files import TableError

        zone = self.zone or task_zone(self.task)
        with blaming(self.table, TableError):
            return load_folder(self.folder, zone=zone, table=self.table, cache=cache)

    def cache(self) -> FolderCache:
        """One for each folder of photos, in the user's cache folder."""
        from platformdirs import user_cache_path

        name = hashlib.sha256(os.fsencode(self.folder.resolve())).hexdigest()[:16]
        return FolderCache(user_cache_path("triselect", appauthor=False) / name)


def read_request(given: Mapping[str, Any]) -> Request:
    """`given` holds the values of these options. Flags override the task file."""
    from selection.task_file import TaskFileError, read_task_file

    path, zone = given["task"], given["timezone"]
    with blaming(path, TaskError, TaskFileError):
        task = read_task_file(path, zone=zone) if path else TaskSpec()
    named = {name: given[name] for name in ("sigma", "tau") if given.get(name) is not None}
    options = given.get("options", {}) | named
    flags = {name: given.get(name) for name in ("budget", "method", "purpose", "period")}
    try:
        task = replace(task, method_options={**task.method_options, **options})
        task = TaskSpec.from_json(
            task.to_json() | {name: value for name, value in flags.items() if value is not None}
        )
        catalogue.option_values(task)
    except TaskError as error:
        raise BadInput(str(error)) from error
    if flags["period"] and task.purpose is not Purpose.TIME_SERIES:
        raise BadInput("--period applies only with --purpose time-series")
    return Request(given["folder"], task, path, given["metadata"], zone, options)
