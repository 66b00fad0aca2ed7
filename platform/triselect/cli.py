"""The `triselect` command. A command's module loads only when it runs, so `--help` is quick."""

import sys
from importlib import import_module
from io import TextIOWrapper

import click

COMMANDS = {
    "serve": "Run the web server and a worker.",
    "select": "Pick the photos that cover a subject, from a folder.",
    "align": "Line up photos of one view, as frames and a time-lapse video.",
    "model": "Build a sparse 3D model from the picks in a folder.",
    "compare": "Run every selection method on a folder, score them and write a report.",
    "simulate": "Write a simulated crowd's photos, with its task and its truth.",
    "figures": "Draw the paper's kinds of figure from a folder.",
    "inspect": "Show what is read from each photo.",
    "blur": "Copy a folder of photos with people blurred.",
    "upload": "Send a folder of photos to a task.",
    "fetch-model": "Download the image model, for this machine or one with no internet.",
    "web": "Run the web server alone.",
    "worker": "Run a worker alone.",
    "scheduler": "Run the periodic work alone.",
    "backup": "Save the database and the photos to one archive.",
    "restore": "Load a backup into an empty install.",
    "verify": "Check every stored original against its hash.",
    "manage": "Run one of Django's commands.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"triselect.commands.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=LazyGroup,
    commands=[click.Command(name) for name in COMMANDS],  # For click's "Did you mean".
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="triselect")
def main() -> None:
    """Tri-Select: collect photos of a place, and keep the few that cover it."""
    if isinstance(sys.stdout, TextIOWrapper):  # A pipe's encoding may lack a file name's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
