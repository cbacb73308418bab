"""A cluster's keys. Whoever can connect can run anything on it, so all members share one pair."""

import os
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_BEGIN_CERTIFICATE = "-----BEGIN CERTIFICATE-----"


def load(folder: Path, renew: bool) -> tuple[str, str]:
    """The certificate and its key, which are made at the first start."""
    file = folder / "keys.pem"
    if renew or not file.exists():
        fresh = file.with_suffix(".new")
        with open(fresh, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.write(_make())
            out.flush()
            os.fsync(out.fileno())
        fresh.replace(file)
    key, begin, rest = file.read_text().partition(_BEGIN_CERTIFICATE)
    return begin + rest, key


def _make() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "wcdcos")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        # A Pi may start with any time on its clock, and nobody is there to renew a certificate.
        .not_valid_before(datetime(1970, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 1, 1, tzinfo=UTC))
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)
