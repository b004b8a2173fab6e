"""The manual is true: its examples run, its reference is complete, and its links lead somewhere.

Every `pycon` block is a doctest, and the blocks of one page share their names.

A command in a `console` block is run from the repository root if it is a `linksift` command of the README, or if
it has its input with it: a file in `examples/`, or the words of an `echo`. Where output is shown, it must be what
a terminal would get, and `...` stands for any text. The other commands must at least use flags that exist.
"""

import doctest
import inspect
import re
import shlex
import subprocess
import sys
from dataclasses import fields, is_dataclass
from importlib import import_module
from itertools import groupby, pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

import click
import pytest

import linksift
from linksift.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


class Example(NamedTuple):
    page: str
    line: str
    output: str

    @property
    def pipeline(self):
        """The words of each command, without a final `> FILE`."""
        words = takewhile(lambda word: word != ">", shlex.split(self.line, comments=True))
        return [list(stage) for is_pipe, stage in groupby(words, lambda word: word == "|") if not is_pipe]

    @property
    def is_runnable(self):
        opens_readme = self.page == "README.md" and self.line.startswith("linksift")
        return opens_readme or self.line.startswith("echo ") or " examples/" in self.line


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.finditer(rf"(?ms)^```{language}\n(.*?)^```$", text_of(page))


EXAMPLES = [
    Example(page, line, output)
    for page in PAGES
    for block in blocks(page, "console")
    for line, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block[1])
    if re.search(r"(?:^|\| )linksift\b", line)
]


def command_of(words):
    return words[1] if words[1:] and words[1] in COMMANDS else "extract"


def flags_of(command):
    parameters = command.get_params(click.Context(command, help_option_names=["-h", "--help"]))
    return {flag for each in parameters if isinstance(each, click.Option) for flag in each.opts + each.secondary_opts}


FLAGS = {name: flags_of(import_module(f"linksift.cli.{name}").command) for name in COMMANDS}


def has_side_effects(words):
    """Tell whether a command would use the network, change a file or never end."""
    fetches = any(word.startswith(("http:", "https:")) and before != "--base" for before, word in pairwise(words))
    checks_online = command_of(words) == "check" and "--offline" not in words
    writes = not {"-i", "--in-place", "--fix", "--update-baseline"}.isdisjoint(words)
    return fetches or checks_online or writes or command_of(words) in ("crawl", "batch", "ui")


def run(words, given=""):
    if words[0] == "echo":
        return " ".join(words[1:]) + "\n"
    assert not has_side_effects(words)
    program = [sys.executable, "-m", *words] if words[0] == "linksift" else words
    done = subprocess.run(
        program, input=given, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    assert done.returncode in ((0, 1) if command_of(words) in ("audit", "check") else (0,)), done.stdout
    return done.stdout


def code_in(text):
    """Return the words that a page writes as code."""
    return {word for span in re.findall(r"`([^`\n]+)`", text) for word in re.findall(r"[\w-]+", span)}


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page, "pycon"))])
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    runner, names, report = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), {}, []
    for block in blocks(page, "pycon"):
        line = block.string.count("\n", 0, block.start(1))
        test = doctest.DocTestParser().get_doctest(block[1], names, page, page, line)
        runner.run(test, out=report.append, clear_globs=False)
        names = test.globs
    assert not report, "".join(report)


@pytest.mark.parametrize("example", [each for each in EXAMPLES if each.is_runnable], ids=lambda each: each.line)
def test_shell_examples(example):
    output = ""
    for words in example.pipeline:
        output = run(words, output)
    if example.output and not doctest.OutputChecker().check_output(example.output, output, doctest.ELLIPSIS):
        assert output == example.output


def test_shell_examples_use_flags_that_exist():
    unknown = [
        (example.page, word)
        for example in EXAMPLES
        for words in example.pipeline
        for word in words
        if words[0] == "linksift" and re.match(r"--?\w", word) and word not in FLAGS[command_of(words)] | flags_of(main)
    ]
    assert unknown == []


def test_the_command_reference_has_every_flag_and_no_other():
    named = {word for word in code_in(text_of("docs/commands.md")) if re.match(r"--?\w", word)}
    assert named == flags_of(main).union(*FLAGS.values())


@pytest.mark.parametrize("name", COMMANDS)
def test_the_command_reference_gives_a_command_its_own_flags(name):
    sections = dict(re.findall(r"(?ms)^#{2,3} ([^\n]+)\n(.*?)(?=^#|\Z)", text_of("docs/commands.md")))
    (shared,) = re.findall(rf"(?m)^\| \[`linksift {name}\b.*\| (.+) \|$", text_of("docs/commands.md"))
    text = sections[name] + "".join(sections[group.capitalize()] for group in shared.split(", "))
    assert FLAGS[name] - {"-h", "--help"} - code_in(text) == set()


@pytest.mark.parametrize("name", linksift.__all__)
def test_the_api_reference_has_every_name_with_its_options_and_fields(name):
    value, wanted = getattr(linksift, name), {name}
    if inspect.isfunction(value):
        wanted.update(inspect.signature(value).parameters)
    elif is_dataclass(value):
        wanted.update(field.name for field in fields(value))
    elif value is linksift.Link:
        wanted.update(value("/").as_dict())
    elif hasattr(value, "__members__"):
        wanted.update(value)
    assert wanted - code_in(text_of("docs/api.md")) == set()


def test_every_page_is_linked_to():
    links = [link for page in PAGES for link in linksift.extract(text_of(page), format="markdown")]
    assert {Path(page).name for page in PAGES[1:]} <= {Path(link.raw.partition("#")[0]).name for link in links}


def test_the_manual_has_no_dead_links():
    assert " ok" in run(["linksift", "check", "--offline", "--root", ".", "README.md", "docs"])
