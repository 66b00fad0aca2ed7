import io
import os
import sys
import webbrowser

import click

from triselect import data_folder, startup
from triselect.commands.serving import ports
from triselect.commands.serving.supervisor import Children, supervise

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


@click.command("serve")
@startup.data_option
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default=LOOPBACK, show_default=True, help="The IPv4 address to listen on.")
@click.option("--demo", is_flag=True, help="Add a public task with a simulated crowd.")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@click.option(
    "--lan", is_flag=True, help="Serve HTTPS to this network, so that a phone can try it."
)
def command(port: int, host: str, demo: bool, open_browser: bool, lan: bool) -> None:
    """Migrate the database, then run the web server and a Celery worker until Ctrl-C."""
    host = EVERY_ADDRESS if lan else host
    local = LOOPBACK if host == EVERY_ADDRESS else host
    with startup.plain_errors():
        click.get_current_context().with_resource(data_folder.sole_use())
        ports.require_free(host, port)
        url, tls = _open_to_lan(port) if lan else (f"http://{local}:{port}", [])
        os.environ["SITE_URL"] = url = (os.environ.get("SITE_URL") or url).strip().rstrip("/")
        lines = [f"Tri-Select is running at {url}/ (Ctrl-C stops it)", *_prepare(url, demo)]
    if lan:
        lines += [_qr_code(url), "The browser will warn once that this certificate is self-made."]

    has_listened = False

    def announce_once_ready(children: Children) -> None:
        nonlocal has_listened
        web_server = children["web server"]
        has_listened = has_listened or ports.is_held_by(web_server.pid, port)
        if not has_listened and web_server.returncode is not None:
            ports.require_free(host, port)
            raise click.ClickException("The web server could not start; the cause is above.")
        if lines and has_listened and _is_at_work():
            click.echo("\n".join(lines))
            lines.clear()
            if open_browser and _has_desktop():
                webbrowser.open(url)

    python = [sys.executable, "-P", "-m"]
    web = ["triselect.commands.web", "--no-migrate", "--host", host, "--port", str(port), *tls]
    worker = ["triselect.commands.worker", "--with-scheduler"]
    supervise({"web server": [*python, *web], "worker": [*python, *worker]}, announce_once_ready)

    from tasks_app.services.upkeep import scrubbing

    with startup.plain_errors():
        scrubbing.rebuild()  # Nothing else is writing now.


def _prepare(url: str, demo: bool) -> list[str]:
    startup.load_django()
    startup.migrate()

    from tasks_app.models import Heartbeat
    from tasks_app.services.people import invitations

    Heartbeat.objects.all().delete()
    lines = [f"Its data is in {data_folder.location()}"]
    if demo:
        from tasks_app.services.flows.demo import ensure_demo, ensure_street

        street = ensure_street().get_absolute_url()
        lines.append(f"A simulated street, with footprints: {url}{street}")
        lines.append(
            f"The demo task, with a simulated crowd: {url}{ensure_demo().get_absolute_url()}"
        )
    if invitation := invitations.first_admin_invitation():
        lines.append(f"Create the first admin (this link works once): {url}{invitation.path}")
    return lines


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this terminal and wait for it."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


def _is_at_work() -> bool:
    from django.db import Error as DatabaseError
    from django.db import connection

    from tasks_app.services.base.jobs import health

    try:
        return all(health.roles_at_work().values())
    except DatabaseError:
        return False
    finally:
        connection.close()


def _open_to_lan(port: int) -> tuple[str, list[str]]:
    """The site's address, and uvicorn's options for HTTPS."""
    from triselect.commands.serving import lan

    addresses = lan.lan_addresses() or [LOOPBACK]
    os.environ["ALLOWED_HOSTS"] = ",".join([os.environ.get("ALLOWED_HOSTS", ""), *addresses])
    certificate, key = lan.certificate_for(addresses, data_folder.ensure())
    options = ["--ssl-certfile", str(certificate), "--ssl-keyfile", str(key)]
    return f"https://{addresses[0]}:{port}", options


def _qr_code(url: str) -> str:
    import segno

    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True)
    return drawing.getvalue()
