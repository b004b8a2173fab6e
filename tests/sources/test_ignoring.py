import os
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sources.test_folders import empty, walked
from tests.sources.trees import make_tree


def test_the_nearest_file_and_its_last_line_win(tmp_path):
    make_tree(tmp_path, empty("a.log keep.log build/x.txt docs/b.log docs/c.tmp docs/build/y.log top.txt docs/top.txt"))
    make_tree(
        tmp_path, {".gitignore": "*.log\n!keep.log\nbuild/\n/top.txt", "docs/.gitignore": "!b.log\n*.tmp\n!build/"}
    )
    assert walked(tmp_path) == ["docs/b.log", "docs/top.txt", "keep.log"]


def test_rules_from_the_repository_above_apply(tmp_path):
    make_tree(tmp_path, empty("docs/a.md docs/a.log docs/out/b.md docs/mine.md"))
    make_tree(tmp_path, {".gitignore": "*.log\n/docs/out", ".git/info/exclude": "mine.md"})
    assert walked(tmp_path / "docs") == ["a.md"]


def test_rules_above_mean_nothing_outside_a_repository_or_in_another(tmp_path):
    make_tree(tmp_path, {".gitignore": "*.md", **empty("plain/a.md clone/.git/ clone/b.md")})
    assert walked(tmp_path) == ["clone/b.md"]
    if not any((parent / ".git").exists() for parent in tmp_path.parents):
        assert walked(tmp_path / "plain") == ["a.md"]


@pytest.mark.parametrize("rule", ["site/", "site", "/site/*", "site/**", "*"])
@pytest.mark.parametrize(("folder", "files"), [("site", ["docs/a.html"]), ("site/docs", ["a.html"])])
def test_an_ignored_folder_is_read_when_it_is_named(tmp_path, rule, folder, files):
    make_tree(tmp_path, {".gitignore": rule, **empty(".git/ site/docs/a.html")})
    assert walked(tmp_path / folder) == files


def test_files_as_people_save_them(tmp_path):
    rules = b"\xef\xbb\xbfa.txt\r\n# note\r\n[z-a]\r\n!\r\nbad\\\r\n\xff\r\n" + "é.txt  \r\n".encode()
    make_tree(tmp_path, {".gitignore": rules, **empty("a.txt b.txt é.txt")})
    assert walked(tmp_path) == ["b.txt"]


NAMES = st.sampled_from(["a", "b", "*", "**", "*.md", "x.md", "?", "[ab]"])
RULES = st.lists(
    st.tuples(
        st.sampled_from(["", "", "!"]),
        st.sampled_from(["", "", "/"]),
        st.lists(NAMES, min_size=1, max_size=3).map("/".join),
        st.sampled_from(["", "", "/"]),
    ).map("".join),
    max_size=4,
).map("\n".join)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_agrees_with_git(tmp_path):
    def git(*arguments):
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.check_output(["git", *arguments], cwd=tmp_path, env=environment, text=True).split()

    make_tree(tmp_path, empty("x.md y.txt a/x.md a/a/x.md a/a/b a/b/a/x.md a/b/y.txt b/a b/b/x.md"))
    git("init", "-q")

    @settings(max_examples=80)
    @given(RULES, RULES)
    def agrees(outer, inner):
        make_tree(tmp_path, {".gitignore": outer, "a/.gitignore": inner})
        listed = [name for name in git("ls-files", "--others", "--exclude-standard") if "gitignore" not in name]
        assert sorted(walked(tmp_path)) == sorted(listed)

    agrees()
