"""The ways in which redirect wrappers write their target.

A decoder takes the payload as it stands in the wrapper. It raises `ValueError` for one that does not decode.
"""

import base64
import json
import re
import string
from urllib.parse import unquote

_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_STARTS_WITH_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]|$)")
_BASE64URL = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_PROOFPOINT_GAP = re.compile(rb"\*\*([\w-])|\*")
_CHARACTER = re.compile(rb".[\x80-\xbf]*", re.DOTALL)


def percent(payload: str) -> str:
    """Undo one layer of percent-encoding. A byte that is not UTF-8 stays an escape."""
    text = unquote(payload, errors="surrogateescape")
    return _STRAY_BYTE.sub(lambda stray: f"%{ord(stray[0]) & 0xFF:02X}", text)


def base64_text(payload: str) -> str:
    """Decode either base64 alphabet, with or without padding."""
    digits = unquote(payload).rstrip("=")
    return base64.b64decode(digits + "=" * (-len(digits) % 4), altchars=b"-_", validate=True).decode()


def bing(payload: str) -> str:
    """`a1`, then base64."""
    if not payload.startswith("a1"):
        raise ValueError("not Bing's prefix")
    return base64_text(payload[2:])


def linkedin(payload: str) -> str:
    """Percent-encoded; the scheme may be missing."""
    target = percent(payload)
    return f"https://{target}" if _STARTS_WITH_HOST.match(target) else target


def mandrill(payload: str) -> str:
    """Base64 of JSON, whose member `p` is JSON again."""
    try:
        return str(json.loads(json.loads(base64_text(payload))["p"])["url"])
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("not Mandrill's record") from error


def proofpoint_v2(payload: str) -> str:
    """Percent-encoded, with `-` for `%` and `_` for `/`."""
    return percent(payload.replace("-", "%").replace("_", "/"))


def proofpoint_v3(payload: str) -> str:
    """`TARGET__;TAIL`, where each `*` in the target stands for characters that were moved to the base64 tail."""
    target, _, tail = payload.rpartition("__;")
    moved = base64_text(tail).encode()
    # Public decoders differ on whether a run counts bytes or characters. Only one of them uses up the tail.
    try:
        return _refill(target.encode(), moved, runs_in_bytes=True)
    except ValueError:
        return _refill(target.encode(), moved, runs_in_bytes=False)


def _refill(target: bytes, moved: bytes, *, runs_in_bytes: bool) -> str:
    used = 0

    def take(gap: re.Match[bytes]) -> bytes:
        nonlocal used
        start = used
        for _ in range(_BASE64URL.index(gap[1].decode()) + 2 if gap[1] else 1):
            character = _CHARACTER.match(moved, used)
            if character is None:
                raise ValueError("the tail is too short")
            used = used + 1 if gap[1] and runs_in_bytes else character.end()
        return moved[start:used]

    whole = _PROOFPOINT_GAP.sub(take, target)
    if used < len(moved):
        raise ValueError("the tail is too long")
    return whole.decode()
