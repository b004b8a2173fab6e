"""Install linksift outside the checkout as its users do, and test what is installed. The Makefile runs this.

wheel   Build a wheel from the sdist and test it by [tool.cibuildwheel], then by the whole suite
lowest  The same, with each library and build tool at the lowest version that pyproject.toml allows
git     Install the last commit by its git URL, where there is no compiler
sdist   Install the sdist with LINKSIFT_NO_COMPILE

Each way ends with an installation that has no extras and no compiler, for tests/test_without_extras.py.
"""

import argparse
import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from requirements import PROJECT, ROOT, SETTINGS, requirements

CIBUILDWHEEL = SETTINGS["tool"]["cibuildwheel"]
UV = [sys.executable, "-m", "uv", "--quiet"]
UNWANTED = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "LINKSIFT_MUST_COMPILE", "LINKSIFT_NO_COMPILE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNWANTED}


def run(*command: str | Path, cwd: Path | None = None, **environment: str) -> None:
    print("$", shlex.join(map(str, command)), flush=True)
    if status := subprocess.run(command, cwd=cwd, env=ENVIRONMENT | environment).returncode:
        sys.exit(status)


def build_sdist(python: str, *flags: str) -> Path:
    """Build from a copy, since a build writes into its source."""
    listed = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, text=True)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        Path("source", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, Path("source", name))
    run(*UV, "build", "--python", python, *flags, "--sdist", "--out-dir", "dist", "source", LINKSIFT_NO_COMPILE="1")
    return next(Path("dist").glob("*.tar.gz"))


def lowest_versions(python: str) -> str:
    """Pin each requirement that has a lower bound. What those need in turn, and the tests' tools, stay free."""
    wanted = [*SETTINGS["build-system"]["requires"], *PROJECT["dependencies"], *requirements("test")]
    Path("bounds.txt").write_text("\n".join(each for each in wanted if ">=" in each))
    flags = ["--resolution", "lowest-direct", "--no-deps", "--no-header", "--no-annotate", "-o", "lowest.txt"]
    run(*UV, "pip", "compile", "--python", python, *flags, "bounds.txt")
    print(*Path("lowest.txt").read_text().split(), flush=True)
    return "lowest.txt"


def install_bare(python: str, *arguments: str | Path, compiled: bool, **environment: str) -> Path:
    """Install with nothing but git on PATH, and return the folder of the command."""
    run(python, "-m", "venv", "bare")
    programs = Path("bare/bin").absolute()
    (programs / "git").symlink_to(shutil.which("git"))
    run(programs / "pip", "install", "-qq", *arguments, PATH=str(programs), CC="cc", **environment)
    version = subprocess.check_output([programs / "linksift", "--version"], env=ENVIRONMENT, text=True)
    print(version, end="", flush=True)
    if ("(compiled)" in version) != compiled:
        sys.exit(f"it should {'' if compiled else 'not '}be compiled")
    return programs


def try_wheel(python: str, *, lowest: bool) -> None:
    pins = lowest_versions(python) if lowest else None
    pinned, build_pinned = (["--constraint", pins], ["--build-constraint", pins]) if pins else ([], [])
    sdist = build_sdist(python, *build_pinned)
    flags = ["--python", python, *build_pinned, "--wheel", "--out-dir", "dist"]
    # Optimizing takes most of a build's time, and has no bearing on the versions.
    run(*UV, "build", *flags, sdist, **CIBUILDWHEEL["environment"], LINKSIFT_NO_OPTIMIZE="1" if lowest else "")
    wheel = next(Path("dist").glob("*.whl"))
    bare = install_bare(python, "--only-binary", ":all:", *pinned, wheel, compiled=True)

    run(*UV, "venv", "--python", python, "tested")
    programs = Path("tested/bin").absolute()
    install = [*UV, "pip", "install", "--python", programs / "python", *pinned]
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    run(*install, wheel, *CIBUILDWHEEL["test-requires"])
    for command in CIBUILDWHEEL["test-command"]:
        run(*(word.format(project=ROOT) for word in shlex.split(command)), PATH=path)
    run(*install, f"{wheel}[test]")
    run("pytest", "--quiet", cwd=ROOT, PATH=path, LINKSIFT_BARE=str(bare))


def try_source(python: str, source: str | Path, **environment: str) -> None:
    bare = install_bare(python, source, compiled=False, **environment)
    run(sys.executable, "-m", "pytest", "--quiet", "tests/test_without_extras.py", cwd=ROOT, LINKSIFT_BARE=str(bare))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("way", choices=["wheel", "lowest", "git", "sdist"])
    parser.add_argument("python", help="the interpreter to install for")
    arguments = parser.parse_args()
    where = [arguments.python, "-c", "import sys; print(sys.executable)"]
    python = subprocess.check_output(where, text=True).strip()
    with tempfile.TemporaryDirectory(prefix="linksift-") as folder, contextlib.chdir(folder):
        run(python, "--version")
        if arguments.way == "git":
            try_source(python, f"git+{ROOT.as_uri()}")
        elif arguments.way == "sdist":
            try_source(python, build_sdist(python), LINKSIFT_NO_COMPILE="1")
        else:
            try_wheel(python, lowest=arguments.way == "lowest")


if __name__ == "__main__":
    main()
