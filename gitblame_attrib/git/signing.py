"""Which key made a signature, or will make the next one. Nothing is verified or run."""

import base64
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

_ARMOR = re.compile(rb"-----BEGIN (PGP|SSH) SIGNATURE-----\n(.*?)\n-----END", re.DOTALL)
_BASE64_LINE = re.compile(rb"^[A-Za-z0-9+/]+=*$", re.MULTILINE)
_SSH_PUBLIC_KEY = re.compile(r"(?:ssh|ecdsa|sk)-\S+ ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/=]{4})?)")
_PGP_KEY_ID = re.compile(r"(?:0x)?([0-9a-f]{8,})!?", re.IGNORECASE)
_ISSUER, _ISSUER_FINGERPRINT = 16, 33


def signature_key(signed: bytes) -> str | None:
    """The OpenPGP key id, or the SSH key's fingerprint, in an armored signature."""
    if not (armor := _ARMOR.search(signed)):
        return None
    try:
        data = base64.b64decode(b"".join(_BASE64_LINE.findall(armor[2])))
        if armor[1] == b"SSH":  # "SSHSIG", a version, then the key with its length
            return _ssh_fingerprint(data[14 : 14 + int.from_bytes(data[10:14])])
        return _pgp_issuer(data)
    except (ValueError, IndexError):
        return None


def configured_key(setting: str) -> str | None:
    """The key that `user.signingKey` names, in the form of `signature_key` or as its end."""
    if key_id := _PGP_KEY_ID.fullmatch(setting.replace(" ", "")):
        return key_id[1][-16:].upper()
    public = Path(setting.removesuffix(".pub") + ".pub")
    if not _SSH_PUBLIC_KEY.search(setting) and public.is_file():
        setting = public.read_text(errors="replace")
    found = _SSH_PUBLIC_KEY.search(setting)
    return _ssh_fingerprint(base64.b64decode(found[1])) if found else None


def _ssh_fingerprint(key: bytes) -> str:
    return "SHA256:" + base64.b64encode(hashlib.sha256(key).digest()).decode().rstrip("=")


def _pgp_issuer(packet: bytes) -> str | None:
    """From a signature packet of version 4 (RFC 4880, sections 4.2 and 5.2.3)."""
    start = _length(packet, 1)[1] if packet[0] & 0x40 else 1 + (1, 2, 4, 0)[packet[0] & 3]
    if packet[start] != 4:
        return None
    start += 4
    for _area in ("hashed", "unhashed"):
        end = start + 2 + int.from_bytes(packet[start : start + 2])
        for kind, content in _subpackets(packet[start + 2 : end]):
            if kind in (_ISSUER, _ISSUER_FINGERPRINT):
                return content[-8:].hex().upper()
        start = end
    return None


def _subpackets(area: bytes) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start < len(area):
        length, start = _length(area, start)
        yield area[start] & 0x7F, area[start + 1 : start + length]
        start += length


def _length(data: bytes, at: int) -> tuple[int, int]:
    """A length of one, two or five bytes, and the place after it."""
    if data[at] < 192:
        return data[at], at + 1
    if data[at] < 255:
        return (data[at] - 192 << 8) + data[at + 1] + 192, at + 2
    return int.from_bytes(data[at + 1 : at + 5]), at + 5
