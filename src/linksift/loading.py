"""Import on first use, safely from any thread."""

import threading
from importlib import import_module
from types import ModuleType

LOADING = threading.RLock()
"""Held for each late import of a package. Python deadlocks where one thread imports a package while another
imports a module in it that the package needs."""


def load(name: str) -> ModuleType:
    """Return the module `linksift.{name}`."""
    with LOADING:
        return import_module(f"linksift.{name}")
