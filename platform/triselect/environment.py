"""Reads settings from environment variables. An empty one is unset; a wrong one stops the start."""

import os
import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any

import click
from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def typed(name: str, kind: "click.ParamType[Any]", default: object) -> Any:
    try:
        return kind(text(name) or default)
    except click.BadParameter as error:
        raise ImproperlyConfigured(f"{name}: {error.message}") from None


def count(name: str, default: int, least: int = 1) -> int:
    number: int = typed(name, click.INT, default)
    if number < least:
        raise ImproperlyConfigured(f"{name} should be at least {least}.")
    return number


def shaped(name: str, pattern: str, example: str, default: str = "") -> str:
    """The error does not quote the value, which may hold a password."""
    value = text(name, default)
    if value and not re.fullmatch(pattern, value):
        raise ImproperlyConfigured(f"{name} should look like {example}")
    return value


def service_url(name: str, schemes: str, example: str) -> str:
    """A bare / ? or # in a password would end the host's part early."""
    pattern = rf"({schemes})://([^/?#]*@)?([^/?#:@]*|\[[\w:]+\])(:\d+(,[^/?#@]+)?)?([/?][^#@]*)?"
    return shaped(name, pattern, f"{example}, with any / ? or # in the password percent-encoded.")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each, strict=False) for each in text(name).replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured(f"{name} should look like 10.0.5.0/24, 192.168.1.20") from None


def rate(name: str, default: str) -> str:
    return shaped(name, r"[1-9]\d*/(second|minute|hour|day)", default, default)
