"""What weighing finds out about one request."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from linksift.checking.results import Status
from linksift.checking.verdicts import judge
from linksift.net.response import Response
from linksift.urls.parts import host_of, site_of

PAGE = "page"
"""The `kind` of the page itself."""

# A network's own header, or a word in `Server` or `Via`. Those that stand in front of others come first.
_CDNS = {
    "Cloudflare": ("cf-ray", "cloudflare"),
    "Akamai": ("akamai-grn x-akamai-transformed akamai-cache-status x-akamai-request-id", "akamai"),
    "CloudFront": ("x-amz-cf-id x-amz-cf-pop", "cloudfront"),
    "Fastly": ("x-fastly-request-id fastly-debug-digest fastly-restarts", "fastly"),
    "Azure Front Door": ("x-azure-ref x-msedge-ref", ""),
    "Vercel": ("x-vercel-id x-vercel-cache", "vercel"),
    "Netlify": ("x-nf-request-id", "netlify"),
    "Bunny": ("cdn-pullzone", "bunnycdn"),
    "KeyCDN": ("", "keycdn"),
    "CDN77": ("x-77-pop", "cdn77"),
    "Imperva": ("x-iinfo", "incapsula"),
    "Sucuri": ("x-sucuri-id", "sucuri"),
    "Google Cloud CDN": ("", "1.1 google"),
}
_FASTLY_CACHE = re.compile(r"cache-[a-z]{3}[\w-]*-[A-Z]{3}\b")


@dataclass(frozen=True, kw_only=True, slots=True)
class Load:
    """One request that a page causes. A redirect has a record of its own."""

    url: str
    kind: str
    """`page`, or a `Kind`."""
    status: Status
    bytes: int
    """The size of the body as it was transferred, before decompression."""
    host: str
    third_party: bool
    """Whether its registrable domain is another than the page's."""
    cdn: str | None
    code: int | None
    reason: str

    def as_dict(self) -> dict[str, Any]:
        """Return the record of `--to jsonl`."""
        return asdict(self) | {"status": self.status.value}


def loads_of(response: Response, kind: str, page_url: str) -> Iterator[Load]:
    """Yield a record for each address on an answer's way."""
    verdict = judge(replace(response, hops=()), ())
    hops = [hop for hop in response.hops if hop.url != response.url]
    steps = [(Response(hop.url, hop.code), Status.MOVED if hop.permanent else Status.OK, "") for hop in hops]
    for answer, status, reason in (*steps, (response, verdict.status, verdict.reason)):
        host = host_of(answer.url)
        yield Load(
            url=answer.url,
            kind=str(kind),
            status=status,
            bytes=answer.transferred,
            host=host,
            third_party=site_of(host) != site_of(host_of(page_url)),
            cdn=cdn_of(answer.headers),
            code=answer.code,
            reason=reason or answer.reason,
        )


def cdn_of(headers: Mapping[str, str]) -> str | None:
    """Return the content delivery network that an answer came through, if its headers tell."""
    servers = " ".join(headers.get(name, "") for name in ("Server", "Via", "X-CDN")).lower()
    for cdn, (names, word) in _CDNS.items():
        if any(name in headers for name in names.split()) or (word and word in servers):
            return cdn
    return "Fastly" if _FASTLY_CACHE.search(headers.get("X-Served-By", "")) else None
