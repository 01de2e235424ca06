"""Which key made a signature, or will make the next one. Nothing is verified."""

import base64
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from gitblame_attrib.text import to_text

_ARMOR = re.compile(rb"-----BEGIN ([A-Z ]+)-----\r?\n(.*?)\n-----END", re.DOTALL)
_BASE64_LINE = re.compile(rb"^[A-Za-z0-9+/]+=*(?=\r?$)", re.MULTILINE)
_SSH_PUBLIC_KEY = re.compile(r"(?:ssh|ecdsa|sk)-\S+ ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/=]{4})?)")
_PGP_KEY_ID = re.compile(r"(?:0x)?([0-9a-f]{8,})!?", re.IGNORECASE)


def signature_bytes(signature: bytes) -> bytes:
    """An OpenPGP, SSH or X.509 signature without its armor. ValueError if that is damaged."""
    if not (armor := _ARMOR.search(signature)):
        raise ValueError("The signature has no armor.")
    return base64.b64decode(b"".join(_BASE64_LINE.findall(armor[2])))


def signature_key(signature: bytes) -> str | None:
    """The OpenPGP key id, or the SSH key's fingerprint. ValueError if it is damaged."""
    data = signature_bytes(signature)
    if data.startswith(b"SSHSIG"):  # then a version, and the key with its length
        return _ssh_fingerprint(data[14 : 14 + int.from_bytes(data[10:14])])
    return _pgp_issuer(data) if signature.startswith(b"-----BEGIN PGP") else None


def configured_key(setting: str) -> str | None:
    """The key that `user.signingKey` names, in the form of `signature_key` or as its end."""
    if key_id := _PGP_KEY_ID.fullmatch(setting.replace(" ", "")):
        return key_id[1][-16:].upper()
    public = Path(os.path.expanduser(setting).removesuffix(".pub") + ".pub")
    if not _SSH_PUBLIC_KEY.search(setting) and public.is_file():
        setting = to_text(public.read_bytes())
    found = _SSH_PUBLIC_KEY.search(setting)
    return _ssh_fingerprint(base64.b64decode(found[1])) if found else None


def key_holders(key: str | None) -> bytes:
    """The user ids of an OpenPGP key in my keyring: what a key server would tell of its id."""
    if not key or not _PGP_KEY_ID.fullmatch(key) or not (gpg := shutil.which("gpg")):
        return b""
    quietly = ("--batch", "--no-autostart", "--no-auto-check-trustdb", "--with-colons")
    listing = subprocess.run([gpg, *quietly, "--list-keys", key], capture_output=True).stdout
    return b"\n".join(row.split(b":")[9] for row in listing.split(b"\n") if row.startswith(b"uid:"))


def _ssh_fingerprint(key: bytes) -> str:
    return "SHA256:" + base64.b64encode(hashlib.sha256(key).digest()).decode().rstrip("=")


def _pgp_issuer(data: bytes) -> str | None:
    from pysequoia.packet import PacketPile

    try:
        for packet in PacketPile.from_bytes(data):
            if issuer := packet.issuer_key_id or packet.issuer_fingerprint:
                return str(issuer[-16:].upper())
    except RuntimeError as error:
        raise ValueError(str(error)) from None
    return None
