"""Write addresses so that no program makes a link of them: `hxxps://collector[.]example/path`."""

from collections.abc import Mapping
from typing import Any

from linksift import lazy

_SCHEME = lazy.pattern(r"(?i)htt(?=ps?(?::|%(?:25)*3A))|ft(?=ps?:)")
# What follows two slashes is a host. Elsewhere it is a dotted name that no single slash puts into a path.
_HOST = lazy.pattern(
    r"(?i)(?P<host>(?:(?<=[/\\]{2})|(?<=p:[/\\])|(?<=ps:[/\\])|(?<=%2F%2F)|(?<=%252F%252F))[^\s/\\?#\"'<>]++"
    r"|www(?:\.[\w-]++)++)"
    r"|(?<![\w./\\%-])(?:(?:[\w-]++\.)++(?:[^\W\d_]{2}|xn--)[\w-]*+|\d{1,3}(?:\.\d{1,3}){3})"
)
_NO_ADDRESSES = frozenset(("source", "part", "where", "element", "attribute", "kind", "code", "severity", "status"))
_FILE_ENDING = lazy.pattern(r"(?i)\.(?:eml|msg|pdf|html?|svg|png|jpe?g|gif|exe|txt|docx?|xlsx?|js|css|php)$")


def defang(text: str) -> str:
    """Return a URL, or a sentence, with each address in it made harmless."""
    text = _HOST.sub(lambda host: _dotless(host[0], bool(host["host"])), text)
    return _SCHEME.sub(lambda scheme: "hxx" if scheme[0].lower() == "htt" else "fx", text)


def defanged(value: Any) -> Any:
    """Return a record with its addresses defanged. The names of files and parts stay."""
    if isinstance(value, Mapping):
        return {defang(name): each if _is_name(name, each) else defanged(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(defanged, value))
    return defang(value) if type(value) is str else value


def _is_name(field: str, value: object) -> bool:
    return field in _NO_ADDRESSES and isinstance(value, str) and "://" not in value and "www." not in value


def _dotless(name: str, is_host: bool) -> str:
    if not is_host and _FILE_ENDING.search(name) and "www." not in name:
        return name
    return name.replace("[.]", ".").replace(".", "[.]")
