from pathlib import Path

import click

from triselect import startup
from triselect.commands.serving import supervisor

OPEN_FILES = 10_240  # Each upload holds two, and some systems start a process with 256.
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("web")
@startup.data_option
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option(
    "--processes",
    type=click.IntRange(1),
    default=1,
    envvar="WEB_PROCESSES",
    help="Each uses up to one core.",
)
@click.option("--migrate/--no-migrate", default=True, help="Update the database first.")
@click.option("--ssl-certfile", type=FILE, help="Serve HTTPS with no proxy in front.")
@click.option("--ssl-keyfile", type=FILE)
def command(
    host: str,
    port: int,
    processes: int,
    migrate: bool,
    ssl_certfile: Path | None,
    ssl_keyfile: Path | None,
) -> None:
    """Run the web server alone."""
    import resource  # Windows has none, and is told so when `startup` is imported.

    import uvicorn

    supervisor.leave_with_supervisor()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    with startup.plain_errors():
        startup.load_django()
        if migrate:
            startup.migrate()
    uvicorn.run(
        "triselect.asgi:application",
        host=host,
        port=port,
        workers=processes,
        ssl_certfile=ssl_certfile,
        ssl_keyfile=ssl_keyfile,
        log_config=None,
        access_log=False,  # It would hold join links; see `middleware.log_requests`.
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=130,  # Longer than a proxy's, which must be the one to hang up.
        timeout_graceful_shutdown=supervisor.STOP_GRACE_SECONDS - 1,
    )


if __name__ == "__main__":
    command()
