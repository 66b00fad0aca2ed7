import click


@click.command(
    "manage",
    context_settings={"ignore_unknown_options": True, "help_option_names": []},
)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands."""
    from django.core.management import execute_from_command_line

    import triselect.celery  # noqa: F401 - names the settings, and is the app that services wake

    execute_from_command_line(["triselect manage", *arguments])
