"""Weigh a page: what it loads, from whom, and how many bytes that is."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from linksift.errors import OptionError
from linksift.jobs.report import Report, Reporter
from linksift.limits import DEFAULT_LIMITS, Limits
from linksift.net.client import Client
from linksift.net.policy import Policy, read_cookies
from linksift.net.targets import WEB_PREFIXES
from linksift.net.threads import run_blocking
from linksift.urls.parts import without_credentials
from linksift.urls.resolver import parse_url
from linksift.weighing.loader import Loader
from linksift.weighing.results import Load


@dataclass(kw_only=True)
class WeightReport(Report):
    """`title` is the address of the page at which its visitor ends."""

    resources: list[Load] = field(default_factory=list)
    budget: int | None = None
    may_load_more: bool = False
    """Whether it has scripts, which were not run."""

    @property
    def total(self) -> int:
        """The bytes of all resources."""
        return sum(each.bytes for each in self.resources)

    @property
    def is_over_budget(self) -> bool:
        """Whether there is a budget, and the total is above it."""
        return self.budget is not None and self.total > self.budget

    def bytes_by(self, name: str) -> Counter[str]:
        """Return the bytes for each value of a field, such as `kind` or `host`."""
        sizes: Counter[str] = Counter()
        for each in self.resources:
            sizes[getattr(each, name)] += each.bytes
        return sizes


def weigh(
    url: str,
    *,
    budget: int | None = None,
    render: bool = False,
    headers: Mapping[str, Mapping[str, str]] | None = None,
    cookies: str | os.PathLike[str] | None = None,
    insecure: str | Iterable[str] = (),
    allow_private: bool = False,
    concurrency: int = Policy.concurrency,
    per_host: int | None = None,
    delay: float = Policy.delay,
    retries: int = Policy.retries,
    timeout: float | None = None,
    user_agent: str = Policy.user_agent,
    limits: Limits = DEFAULT_LIMITS,
) -> WeightReport:
    """Fetch what a browser would for a page, and wait for it. What could not be weighed is in the report's `unread`.

    Args:
        url: An http or https URL.
        budget: The most bytes that the page should have.
        render: Run the page's scripts, and count what they load too. It needs the `browser` extra.

    The other options are those of `check`.

    Raises:
        OptionError: An option is wrong.
        SourceError: The page itself cannot be fetched.
    """
    timeout = limits.timeout if timeout is None else timeout
    policy = Policy(concurrency, per_host, delay, timeout, retries, user_agent, headers or {}, allow_private)
    policy = replace(policy, cookies=read_cookies(cookies), insecure=insecure, render=render)
    return run_weigh(url, policy.naming([str(url)]), limits, budget, Reporter())


def run_weigh(url: str, policy: Policy, limits: Limits, budget: int | None, reporter: Reporter) -> WeightReport:
    """Do what `linksift weigh` does."""
    address = parse_url(str(url)) or ""
    if not address.startswith(WEB_PREFIXES):
        raise OptionError(
            f"weigh takes an http or https URL such as https://example.com/, not {without_credentials(str(url))!r}"
        )
    if budget is not None and not (type(budget) is int and budget >= 0):
        raise OptionError(f"budget must be a number of bytes, not {budget!r}")

    async def run() -> WeightReport:
        async with Client(policy) as client:
            loader = Loader(client, limits, partial(reporter.warn, unread=True))
            loads = await loader.loads(address.partition("#")[0])
        return WeightReport(
            title=loader.url,
            problems=reporter.problems,
            resources=loads,
            budget=budget,
            may_load_more=loader.runs_scripts,
        )

    return run_blocking(run())
