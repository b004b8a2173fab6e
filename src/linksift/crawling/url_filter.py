"""Which of the addresses that a crawl meets it goes on to, and what it says of the others."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from linksift.crawling.addresses import Scope, page_address, parts_of
from linksift.crawling.fetching import Frontier, Lead
from linksift.crawling.options import CrawlOptions
from linksift.crawling.robots import PoliteClient
from linksift.net.targets import target_of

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


_REPEATING = "the path repeats itself or has no end"
_CALENDAR = "the calendar seems endless"
_MOST_REMEMBERED = 100_000
_LONGEST_SHOWN = 300


class UrlFilter:
    """Lets pages into a frontier."""

    def __init__(self, options: CrawlOptions, scope: Scope, client: PoliteClient, frontier: Frontier) -> None:
        self.too_deep = options.depth == 0
        """Whether `depth` left out a page."""
        self._options = options
        self._scope = scope
        self._client = client
        self._frontier = frontier
        self._calendars = Calendars()
        self._refused: dict[str, str] = {}

    async def offer(self, urls: Iterable[str], source: Lead, *, redirected: bool = False) -> None:
        """Let in the new pages among the URLs that `source` links or is `redirected` to."""
        depth = source.depth + (not redirected)
        for url in urls:
            # Most links are in their one form already, and known.
            address = None if url in self._frontier else page_address(url)
            if not address or address in self._frontier or not await self._allows(address):
                continue
            if self._options.depth is not None and depth > self._options.depth:
                self.too_deep = True
            elif self._frontier.is_full:
                self._frontier.overflowed = True
            elif (steps := self._calendars.step(address, source.calendar_steps)) is None:
                self._refuse(address, _CALENDAR)
            else:
                self._frontier.add(Lead(address, depth, source.url, steps), first=redirected)

    async def claim(self, address: str) -> bool:
        """Take a page out of its turn, for a redirect that leads to it."""
        return await self._allows(address) and self._frontier.take(address)

    def refusals(self, addresses: Iterable[str]) -> dict[str, str]:
        """Return why some of these addresses were left out."""
        return {address: self._refused[address] for address in addresses if address in self._refused}

    def omissions(self) -> Iterator[str]:
        """Yield a line for each reason why pages inside the crawl were left out."""
        refused = {url: reason for url, reason in self._refused.items() if url not in self._frontier}
        for reason, count in Counter(refused.values()).items():
            example = next(url for url in refused if refused[url] == reason)
            yield f"left out {example}{f' and {count - 1:,} more' if count > 1 else ''}: {reason}"
        if self._frontier.overflowed:
            most = f"{self._options.max_pages:,} page{'s' * (self._options.max_pages > 1)}"
            yield f"stopped at the limit of {most}; raise it with --max-pages or crawl(max_pages=...)"

    async def _allows(self, address: str) -> bool:
        if not (self._scope.holds(address) and self._options.wants(address)):
            return False
        if (target := target_of(address)) and target.hides_email:
            return False
        reason = _REPEATING if repeats_itself(address) else await self._client.refusal(address)
        if reason:
            self._refuse(address, reason)
        return not reason

    def _refuse(self, address: str, reason: str) -> None:
        if len(self._refused) < _MOST_REMEMBERED:
            self._refused[address[:_LONGEST_SHOWN]] = reason
