"""Where a webhook may point. Anyone with an account can set one, so it must not reach inside."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings

# All of IPv6's public addresses. Outside it are local ones, and wrappers of IPv4 such as NAT64.
GLOBAL_UNICAST = IPv6Network("2000::/3")


class PrivateAddress(Exception):
    def __init__(self) -> None:
        super().__init__(
            "This is a private address. The site's operator can allow it with "
            "WEBHOOK_ALLOWED_NETWORKS."
        )


def allowed_addresses(host: str) -> list[str]:
    """Raises `PrivateAddress` if there is none, and OSError for a name that is not known.

    Connect to these, and not to the name: a second look-up could give another answer.
    """
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except UnicodeError as error:
        raise socket.gaierror("This is no host's name") from error
    addresses = dict.fromkeys(str(address[0]) for *_, address in found)
    if allowed := [each for each in addresses if is_allowed(ip_address(each))]:
        return allowed
    raise PrivateAddress


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if any(address in network for network in settings.WEBHOOK_ALLOWED_NETWORKS):
        return True
    if isinstance(address, IPv6Address) and (address not in GLOBAL_UNICAST or address.sixtofour):
        return False
    return address.is_global and not address.is_multicast
