import io
import os
import socket
import sys
import webbrowser
from pathlib import Path

import click

from triselect.data_folder import data_folder
from triselect.supervisor import supervise

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


@click.command("serve")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="TRISELECT_DATA",
    help="The folder for the database and photos.  [default: ./triselect-data]",
)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--demo", is_flag=True, help="Add a public task with a simulated crowd.")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@click.option(
    "--lan", is_flag=True, help="Serve HTTPS to this network, so that a phone can try it."
)
def command(data: Path | None, port: int, demo: bool, open_browser: bool, lan: bool) -> None:
    """Migrate the database, then run the web server and a Celery worker until Ctrl-C."""
    if data:
        os.environ["TRISELECT_DATA"] = str(data.resolve())
    host = EVERY_ADDRESS if lan else LOOPBACK
    _require_free(host, port)
    url, tls = _open_to_lan(port) if lan else (f"http://{LOOPBACK}:{port}", [])
    os.environ.setdefault("SITE_URL", url)
    lines = [f"Tri-Select is running at {url}/ (Ctrl-C stops it)", *_prepare(url, demo)]
    if lan:
        lines += [_qr_code(url), "The browser will warn once that this certificate is self-made."]

    def announce_once_ready() -> None:
        from tasks_app.services.sweep import worker_is_alive

        if lines and _is_listening(port) and worker_is_alive():
            click.echo("\n".join(lines))
            lines.clear()
            if open_browser:
                webbrowser.open(url)

    web = ["uvicorn", "triselect.asgi:application", "--host", host, "--port", str(port), *tls]
    web += ["--no-access-log", "--log-level", "warning", "--lifespan", "off", "--ws", "none"]
    python = [sys.executable, "-P", "-m"]
    supervise(
        {"web server": [*python, *web], "worker": [*python, "triselect.worker"]},
        announce_once_ready,
    )


def _prepare(url: str, demo: bool) -> list[str]:
    import django
    from django.core.management import call_command

    import triselect.celery  # noqa: F401 - names the settings, and is the app that services wake

    django.setup()
    call_command("migrate", verbosity=0, skip_checks=True)

    from tasks_app.models import Heartbeat
    from tasks_app.services import invitations
    from tasks_app.services.demo import ensure_demo

    Heartbeat.objects.all().delete()
    lines = []
    if demo:
        lines.append(
            f"The demo task, with a simulated crowd: {url}{ensure_demo().get_absolute_url()}"
        )
    if invitation := invitations.first_admin_invitation():
        lines.append(f"Create the first admin (this link works once): {url}{invitation.path}")
    return lines


def _open_to_lan(port: int) -> tuple[str, list[str]]:
    """The site's address, and uvicorn's options for HTTPS."""
    from triselect import lan

    addresses = lan.lan_addresses() or [LOOPBACK]
    os.environ["ALLOWED_HOSTS"] = ",".join([os.environ.get("ALLOWED_HOSTS", ""), *addresses])
    certificate, key = lan.certificate_for(addresses, data_folder())
    options = ["--ssl-certfile", str(certificate), "--ssl-keyfile", str(key)]
    return f"https://{addresses[0]}:{port}", options


def _qr_code(url: str) -> str:
    import segno

    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True)
    return drawing.getvalue()


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        message = f"Cannot listen on port {port}: {cause}. Choose another with --port."
        raise click.ClickException(message) from error


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
