"""Find every link in any document, exactly and very fast, and act on what is found."""

from typing import TYPE_CHECKING

from linksift.errors import (
    FormatError,
    LimitError,
    LinksiftError,
    OptionError,
    RewriteError,
    SourceError,
    UnsupportedFormatError,
)
from linksift.formats.extraction import extract, extract_many, parse
from linksift.lazy import import_named as _import_named
from linksift.limits import Limits
from linksift.model import Document, Kind, Link

if TYPE_CHECKING:
    from linksift.auditing import Finding, audit
    from linksift.batch.extraction import extract_to_parquet
    from linksift.batch.reports import Totals
    from linksift.checking.results import CheckResult, Status
    from linksift.crawling.pages import Page
    from linksift.editing.linking import linkify
    from linksift.editing.rewriting import rewrite
    from linksift.jobs.audit import AuditReport, audit_sources
    from linksift.jobs.check import CheckReport, check, check_sources
    from linksift.jobs.clean import CleanedFile, CleanReport, clean_sources
    from linksift.jobs.crawl import crawl
    from linksift.jobs.report import Problem
    from linksift.jobs.weigh import WeightReport, weigh
    from linksift.selection import group, select
    from linksift.sources import read
    from linksift.summary import Summary, summarize
    from linksift.urls.tracking import strip_tracking
    from linksift.urls.wrappers import unwrap
    from linksift.weighing.results import Load

__version__ = "0.1.0"

__all__ = [
    "AuditReport", "CheckReport", "CheckResult", "CleanReport", "CleanedFile", "Document", "Finding", "FormatError",
    "Kind", "LimitError", "Limits", "Link", "LinksiftError", "Load", "OptionError", "Page", "Problem", "RewriteError",
    "SourceError", "Status", "Summary", "Totals", "UnsupportedFormatError", "WeightReport", "audit", "audit_sources",
    "check", "check_sources", "clean_sources", "crawl", "extract", "extract_many", "extract_to_parquet", "group",
    "linkify", "parse", "read", "rewrite", "select", "strip_tracking", "summarize", "unwrap", "weigh",
]  # fmt: skip

# Loaded on first use, so that extracting links never waits for the network or table libraries.
_HOMES = {
    "auditing": ("Finding", "audit"),
    "batch.extraction": ("extract_to_parquet",),
    "batch.reports": ("Totals",),
    "checking.results": ("CheckResult", "Status"),
    "crawling.pages": ("Page",),
    "editing.linking": ("linkify",),
    "editing.rewriting": ("rewrite",),
    "jobs.audit": ("AuditReport", "audit_sources"),
    "jobs.check": ("CheckReport", "check", "check_sources"),
    "jobs.clean": ("CleanedFile", "CleanReport", "clean_sources"),
    "jobs.crawl": ("crawl",),
    "jobs.report": ("Problem",),
    "jobs.weigh": ("WeightReport", "weigh"),
    "selection": ("group", "select"),
    "sources": ("read",),
    "summary": ("Summary", "summarize"),
    "urls.tracking": ("strip_tracking",),
    "urls.wrappers": ("unwrap",),
    "weighing.results": ("Load",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(_import_named(home), name)
                return value
        raise AttributeError(f"module 'linksift' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
