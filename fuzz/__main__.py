"""Run a harness: `python -m fuzz html`. See docs/fuzzing.md."""

import argparse
import os
import pkgutil
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from fuzz import harnesses, twin
from fuzz.case import Case
from fuzz.seeds import dictionary_of, seeds_of

ROOT = Path(__file__).parent.parent
LONGEST_INPUT = 2048


def arguments():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description="Fuzz one of linksift's parsers.")
    parser.add_argument("harness", choices=[module.name for module in pkgutil.iter_modules(harnesses.__path__)])
    parser.add_argument("findings", nargs="*", type=Path, help="inputs to try again, in place of fuzzing")
    parser.add_argument("--seconds", type=int, default=600, help="how much CPU time to spend (default: %(default)s)")
    parser.add_argument("--sanitize", action="store_true", help="build with AddressSanitizer, and fuzz that")
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(tempfile.gettempdir(), "linksift-fuzz"),
        help="where corpora and findings are kept (default: %(default)s)",
    )
    return parser.parse_args()


def prepare(harness, folder):
    """Write the seeds and the dictionary. The corpus of earlier runs stays."""
    for name in ("corpus", "findings"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds_of(harness)):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    (folder / "dictionary").write_text(dictionary_of(harness))


def sanitized_build(folder):
    """Build a copy of linksift with AddressSanitizer, and return the environment that runs it."""
    import atheris

    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("*.so"), dirs_exist_ok=True)
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy2(ROOT / name, folder)
    compiler = {"CC": "clang", "LDSHARED": "clang -shared", "CFLAGS": "-fsanitize=address,fuzzer-no-link"}
    build = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace", "--parallel=1"]
    subprocess.run(build, cwd=folder, env={**os.environ, **compiler, "LINKSIFT_MUST_COMPILE": "1"}, check=True)
    return {
        "PYTHONPATH": str(folder / "src"),
        "LD_PRELOAD": str(Path(atheris.path(), "asan_with_fuzzer.so")),
        "ASAN_OPTIONS": "detect_leaks=0",
        # Python's own allocator packs small objects together, so a read past one would go unseen.
        "PYTHONMALLOC": "malloc",
    }


def fuzz(name, folder, seconds, environment):
    """Run libFuzzer, say what it cost and found, and return the exit status."""
    flags = {
        "dict": folder / "dictionary",
        "artifact_prefix": f"{folder / 'findings'}/",
        "max_len": LONGEST_INPUT,
        "timeout": 60,
    }
    command = [sys.executable, "-m", "fuzz.engine", name, folder, str(seconds), folder / "corpus"]
    command += [f"-{flag}={value}" for flag, value in flags.items()]
    started, spent = time.monotonic(), _cpu_time()
    status = subprocess.run(command, cwd=ROOT, env={**os.environ, **environment}, check=False).returncode
    findings = sorted((folder / "findings").iterdir())
    print(f"{name}: {time.monotonic() - started:.0f} s, {_cpu_time() - spent:.0f} s of CPU, {len(findings)} findings")
    print(*findings, sep="\n")
    return status or int(bool(findings))


def _cpu_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def replay(harness, findings):
    """Try saved inputs again; the first that still breaks a rule raises."""
    with tempfile.TemporaryDirectory() as folder:
        twin.load(Path(folder), nullcontext(), harness)
        for path in findings:
            case = Case(path.read_bytes())
            print(path.name, case.data, case.encoding, case.options)
            harness.check(case)


def main():
    given = arguments()
    harness = import_module(f"fuzz.harnesses.{given.harness}")
    if given.findings:
        return replay(harness, given.findings)
    folder = given.folder.resolve() / given.harness
    prepare(harness, folder)
    environment = sanitized_build(given.folder.resolve() / "sanitized") if given.sanitize else {}
    return fuzz(given.harness, folder, given.seconds, environment)


sys.exit(main())
