"""The flags of the commands that make many requests, and the `Policy` that they and the settings add up to."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from linksift.cli.options import folded, render_option
from linksift.lazy import importing
from linksift.limits import Limits
from linksift.net.policy import USUAL_PER_HOST, Policy, read_cookies
from linksift.net.targets import target_of
from linksift.settings import Settings
from linksift.urls.resolver import parse_url

_HEADER = r"(?s)(?:((?:https?://)?(?:\[[^\]]*\]|[\w.-]+)(?::\d+)?)=)?([^\s:=]+):(.*)"
_SETTINGS_TOO = ("concurrency", "per_host", "delay", "retries", "user_agent")


class NetworkFlags(NamedTuple):
    """As given; None leaves a value to the settings."""

    concurrency: int | None
    per_host: int | None
    delay: float | None
    retries: int | None
    user_agent: str | None
    headers: tuple[str, ...]
    allow_private: bool
    cookies: str | None
    insecure: tuple[str, ...]
    render: bool

    def policy(self, settings: Settings, limits: Limits, urls: Sequence[str]) -> Policy:
        """Return the policy for a run whose sources include `urls`. A flag outranks a setting."""
        chosen: dict[str, Any] = {}
        for giver in (settings, self):
            chosen.update({name: value for name in _SETTINGS_TOO if (value := getattr(giver, name)) is not None})
        has_flag = click.get_current_context().get_parameter_source("timeout") is ParameterSource.COMMANDLINE
        timeout = limits.timeout if has_flag or settings.timeout is None else settings.timeout
        headers = settings.expanded_headers()
        for written in self.headers:
            hosts, name, value = _header(written, urls)
            for host in hosts:
                headers.setdefault(host, {})[name] = value
        chosen.update(cookies=read_cookies(self.cookies), insecure=self.insecure, render=self.render)
        return Policy(timeout=timeout, headers=headers, allow_private=self.allow_private, **chosen).naming(urls)


def prepare_network() -> None:
    """Load the HTTP library in the quick way that only a command may use."""
    with importing():
        from linksift.net.certificates import import_aiohttp_quickly

        import_aiohttp_quickly()


def _header(written: str, urls: Sequence[str]) -> tuple[list[str], str, str]:
    """The messages never repeat what was written, since it may be a secret."""
    found = re.fullmatch(_HEADER, written.strip())
    if not found:
        raise click.UsageError("write --header as 'example.com=Name: value'")
    targets = [target for url in urls if (target := target_of(parse_url(url) or ""))]
    # What was meant for an https source must not go out in the clear with an http link to its host.
    hosts = [found[1]] if found[1] else [each.origin if each.scheme == "https" else each.authority for each in targets]
    if not hosts:
        raise click.UsageError("--header needs a host where no source is a URL, as in 'example.com=Name: value'")
    return hosts, found[2], found[3].strip()


network_options = folded(
    "network",
    NetworkFlags,
    " ".join(NetworkFlags._fields),
    click.option("--concurrency", type=int, metavar="N", help=f"Requests at once.  [default: {Policy.concurrency}]"),
    click.option("--per-host", type=int, metavar="N", help=f"Requests at once to a host.  [default: {USUAL_PER_HOST}]"),
    click.option("--delay", type=float, metavar="SECONDS", help="Least time between requests to a host."),
    click.option("--retries", type=int, metavar="N", help=f"After 429, 5xx or a timeout.  [default: {Policy.retries}]"),
    click.option("--user-agent", metavar="TEXT", help=f"What to call ourselves.  [default: {Policy.user_agent}]"),
    click.option(
        "--header",
        "headers",
        metavar="'HOST=NAME: VALUE'",
        multiple=True,
        help="Send a header to one host; without HOST=, to the hosts of the sources.",
    ),
    click.option("--cookies", metavar="FILE", help="Send the cookies of this file, in Netscape's format."),
    click.option("--insecure", metavar="HOST", multiple=True, help="Take any certificate from this host."),
    click.option("--allow-private", is_flag=True, help="Follow links to loopback, private and link-local addresses."),
    render_option,
)
