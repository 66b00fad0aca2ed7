"""The port that `serve` listens on."""

import socket

import click
import psutil


def require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        message = f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        raise click.ClickException(message) from error


def is_held_by(pid: int, port: int) -> bool:
    """That something answers there is not enough: another program may have been quicker."""
    try:
        sockets = psutil.Process(pid).net_connections("tcp")
    except (psutil.AccessDenied, psutil.NoSuchProcess):  # It has just ended.
        return False
    return any(each.status == psutil.CONN_LISTEN and each.laddr[1:] == (port,) for each in sockets)
