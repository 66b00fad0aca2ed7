import click

from triselect import startup


@click.command(
    "manage",
    context_settings={"ignore_unknown_options": True, "help_option_names": []},
)
@startup.data_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands."""
    from django.core.management import execute_from_command_line

    with startup.plain_errors():
        startup.load_django()
        execute_from_command_line(["triselect manage", *arguments])
