"""The seed inputs and dictionary words of a harness, from `fuzz/inputs`."""

import tomllib
from pathlib import Path

from fuzz.case import SEPARATOR, header

_FOLDER = Path(__file__).with_name("inputs")


def seeds_of(harness):
    """Yield each seed with the default options and with all of them, and with an ending if the harness has any."""
    for choice, name in enumerate(harness.INPUTS):
        seeds = _load(name)["seeds"]
        # libFuzzer lengthens its inputs only slowly, so one seed is long.
        for seed in (*seeds, "\n".join(seeds)):
            for ending in getattr(harness, "ENDINGS", ("",)):
                for everything in (False, True):
                    yield header(choice, everything=everything) + (seed + ending).encode()
    yield from getattr(harness, "BINARY_SEEDS", ())


def dictionary_of(harness):
    """Return the words in libFuzzer's notation."""
    words = {SEPARATOR, *(word for name in ("common", *harness.INPUTS) for word in _load(name)["words"])}
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in sorted(words))


def _load(name):
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
