import ast
import re

import pytest

from linksift import LinksiftError
from linksift.lazy import importing, regex, with_last_branch
from tests.conftest import ROOT


def late_imports(node, in_function=False):
    if isinstance(node, ast.With) and ast.unparse(node.items[0]).startswith("importing("):
        return
    if in_function and isinstance(node, ast.Import | ast.ImportFrom):
        yield node.lineno
    for child in ast.iter_child_nodes(node):
        yield from late_imports(child, in_function or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))


def test_every_late_import_holds_the_lock():
    sources = {str(path): ast.parse(path.read_text("utf-8")) for path in ROOT.glob("src/**/*.py")}
    assert [(name, line) for name, tree in sources.items() for line in late_imports(tree)] == []


def test_a_missing_extra_is_named():
    with pytest.raises(LinksiftError, match=r"tea needs the pot extra .*linksift\[pot\]"), importing("pot", "tea"):
        import no_such_library  # noqa: F401


@pytest.mark.parametrize(
    ("source", "text", "matched"),
    [
        (r"(?:ab?c)*+", "aca", "ac"),
        (rb"(ab?c){1,3}+", b"abcab", b"abc"),
        (r"(?:a++b)?+", "aa", ""),
        (r"[])*+]+\)*+", "]*+))", "]*+))"),
    ],
)
def test_a_possessive_group_gives_back_a_repeat_that_failed(source, text, matched):
    assert regex(source).match(text)[0] == re.match(with_last_branch(source), text)[0] == matched


def has_possessive_group(value, names=()):
    strings = [part.value for part in ast.walk(value) if isinstance(getattr(part, "value", 0), str | bytes)]
    is_named = any(isinstance(part, ast.Name) and part.id in names for part in ast.walk(value))
    return is_named or any(with_last_branch(each) != each for each in strings)


def test_no_possessive_group_goes_straight_to_re():
    unguarded = []
    for path in ROOT.glob("src/**/*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        constants = [node for node in nodes if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Call)]
        names = {ast.unparse(node.targets[0]) for node in constants if has_possessive_group(node.value)}
        calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re.")]
        unguarded += [ast.unparse(call) for call in calls if call.args and has_possessive_group(call.args[0], names)]
    assert unguarded == []
