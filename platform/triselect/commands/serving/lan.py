"""What `serve --lan` needs: this machine's address, and a certificate for it.

Phones give a page the camera and the position only over HTTPS.
"""

import ipaddress
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

LIFE = timedelta(days=365)  # Safari refuses certificates that last much longer.
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "utun", "tun")


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest first."""
    states = psutil.net_if_stats()
    found = [
        (name.startswith(VIRTUAL_INTERFACES), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    ]
    return [address for _, address in sorted(found) if not address.startswith(("127.", "169.254."))]


def certificate_for(addresses: list[str], folder: Path) -> tuple[Path, Path]:
    """The certificate's file and its key's. A good one is kept, so that phones accept it once."""
    certificate_file, key_file = folder / "lan-certificate.pem", folder / "lan-key.pem"
    hosts = [x509.IPAddress(ipaddress.ip_address(each)) for each in [*addresses, "127.0.0.1"]]
    names = x509.SubjectAlternativeName([*hosts, x509.DNSName("localhost")])
    now = datetime.now(UTC)
    if certificate_file.exists():
        kept = x509.load_pem_x509_certificate(certificate_file.read_bytes())
        kept_names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if kept_names == names and kept.not_valid_after_utc > now + timedelta(days=7):
            return certificate_file, key_file
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Tri-Select on this network")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + LIFE)
        .add_extension(names, critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    key_file.touch(mode=0o600)
    key_file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    certificate_file.write_bytes(certificate.public_bytes(pem))
    return certificate_file, key_file
