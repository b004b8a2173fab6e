"""Addresses that a site can make up without end: repeating paths and calendars."""

import re
from collections import Counter

from linksift.crawling.addresses import parts_of

LONGEST_ADDRESS = 2048
MOST_SEGMENTS = 24
MOST_REPEATS = 3
"""Of one name in a path, or of one parameter with its value."""
MOST_CALENDAR_STEPS = 24
"""Links in a row that only change a date."""
MOST_CALENDAR_PAGES = 500
"""Pages of one calendar that only other calendar pages link to."""

_SAME_NAMES_THRICE = re.compile(r"((?:/(?!\d+/)[^/]+)+?)\1\1/")
_YEAR = r"(?:19|2[01])\d\d"
_MONTH = r"(?:0?[1-9]|1[0-2]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DATES = re.compile(
    "|".join(
        (
            rf"(?<![a-z\d]){_YEAR}[-/_.](?:{_MONTH}|w\d\d?)(?:[-/_.]\d\d?)?(?![a-z\d])",  # 2031/05, 2031-05-17
            rf"(?<![a-z\d])(?:\d\d?[-/_.])?{_MONTH}[-/_.](?:\d\d?[-/_.])?{_YEAR}(?!\d)",  # 17.5.2031, may-2031
            rf"(?:year|month|week|(?<![a-z])day|date)(?:%5D|\])?=(?:[-\d][^&]*|{_MONTH})",  # month=5
            rf"year/{_YEAR}/month/\d+(?:/day/\d+)?",
            r"calendar/-?\d[-\d/]*",
        )
    ),
    re.IGNORECASE,
)
# Where an address says that it is a calendar, any number in its query may be the date.
_CALENDAR_SIGN = re.compile(rf"[ck]alend[ae]r|agenda|/cal\b|[?&]yr?={_YEAR}(?!\d)", re.IGNORECASE)
_NUMBER_IN_QUERY = re.compile(r"(?<!id)=-?\d+", re.IGNORECASE)


def repeats_itself(address: str) -> bool:
    """Tell whether an address looks like the work of a relative link that grows at each step."""
    _, _, path, query = parts_of(address)
    if len(address) > LONGEST_ADDRESS or path.count("/") > MOST_SEGMENTS:
        return True
    names = [name for name in path.split("/") if name and not name.isdigit()]
    parameters = [parameter for parameter in query.split("&") if parameter]
    if len(set(names)) == len(names) and len(set(parameters)) == len(parameters):
        return False
    most = max([*Counter(names).values(), *Counter(parameters).values()])
    return most > MOST_REPEATS or _SAME_NAMES_THRICE.search(f"{path}/") is not None


class Calendars:
    """A calendar is the pages whose addresses differ only in a date. Dated articles differ in more."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}

    def step(self, address: str, steps: int) -> int | None:
        """Take a new page, linked from one that lies `steps` deep in a calendar. Return its own, or None to cut it."""
        calendar = _without_dates(address)
        if calendar == address:
            return 0
        size = self._sizes.get(calendar)
        if size is None or not steps:
            self._sizes.setdefault(calendar, 0)
            return 1
        if steps > MOST_CALENDAR_STEPS or size >= MOST_CALENDAR_PAGES:
            return None
        self._sizes[calendar] = size + 1
        return steps + 1


def _without_dates(address: str) -> str:
    origin = parts_of(address).origin
    rest = address[len(origin) :]
    undated = _DATES.sub("*", rest)
    return origin + (_NUMBER_IN_QUERY.sub("*", undated) if _CALENDAR_SIGN.search(rest) else undated)
