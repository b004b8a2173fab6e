"""The C primitives against their plain Python twins, with and without vector instructions."""

import importlib.util
import inspect
import random
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from linksift.native import search
from linksift.native.classes import LETTERS, NON_ASCII, class_table

NATIVE = Path(__file__).parents[2] / "src" / "linksift" / "native"
DECLARATION = re.compile(r'(\w+) (\w+) "(ls_\w+)" \((.*?)\)', re.DOTALL)
PRIMITIVES = {found[2]: found for found in DECLARATION.finditer((NATIVE / "search.pxd").read_text("utf-8"))}

# For each of Cython's types: its C type, and its letter for parsing and building values.
C_TYPES = {
    "bytes": ("PyObject *", "S"),
    "const char*": ("const char *", "y"),
    "bytearray": ("PyObject *", "Y"),
    "str": ("PyObject *", "N"),
    "Py_ssize_t": ("Py_ssize_t", "n"),
    "int": ("int", "i"),
    "bint": ("int", "i"),
}
WRAPPER = """
static PyObject *probe_{name}(PyObject *self, PyObject *given) {{
    {variables}
    if (!PyArg_ParseTuple(given, "{letters}", {addresses})) return NULL;
    return Py_BuildValue("{result}", {function}({names}));
}}"""
MODULE = """
#include "search.h"
{wrappers}
static PyMethodDef methods[] = {{{methods} {{NULL}}}};
static PyModuleDef module = {{PyModuleDef_HEAD_INIT, "probe", NULL, -1, methods}};
PyMODINIT_FUNC PyInit_probe(void) {{ return PyModule_Create(&module); }}
"""

NAMES = ["a", "az", "abcdefg", "abcdefgh", "abcdefghi", "abcdefghz", "a-1", "z" * search.LONGEST_NAME]
# Beside letters, the bytes on either side of each range that a primitive tests for.
BYTES = b"aAzZ@[`{<-1\0\t\n\r !\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5\xff"
CHARACTERS = [character.encode() for character in "a\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"]
TABLES = {
    "classes": class_table({1: LETTERS, 2: b"a\0\r\n", 128: NON_ASCII}),
    "table": search.name_table({name: 255 - number for number, name in enumerate(NAMES)}),
}
FAR = 2**62


def wrapper(declaration):
    result, name, function, parameters = declaration.groups()
    types, names = zip(*(parameter.strip().rsplit(" ", 1) for parameter in parameters.split(",")), strict=True)
    return WRAPPER.format(
        name=name,
        variables=" ".join(f"{C_TYPES[type][0]} {name};" for type, name in zip(types, names, strict=True)),
        letters="".join(C_TYPES[type][1] for type in types),
        addresses=", ".join(f"&{name}" for name in names),
        result="N" if result == "bytes" else C_TYPES[result][1],
        function=function,
        names=", ".join(names),
    )


def probe_source():
    """A module with a function for each line of search.pxd, so that a new primitive is tested at once."""
    methods = "".join(f'{{"{name}", probe_{name}, METH_VARARGS}},' for name in PRIMITIVES)
    return MODULE.format(wrappers="".join(map(wrapper, PRIMITIVES.values())), methods=methods)


@pytest.fixture(scope="module", params=[[], ["-DLINKSIFT_PORTABLE"]], ids=["vector", "portable"])
def probe(request, tmp_path_factory):
    linker = shlex.split(sysconfig.get_config_var("LDSHARED") or "")
    headers = Path(sysconfig.get_path("include"))
    if not linker or not shutil.which(linker[0]) or not (headers / "Python.h").exists():
        pytest.skip("needs a Unix C compiler and Python's headers")
    source = tmp_path_factory.mktemp("probe") / "probe.c"
    source.write_text(probe_source())
    binary = source.with_suffix(".so")
    flags = ["-O2", "-fPIC", f"-I{headers}", f"-I{NATIVE}", *request.param]
    subprocess.run([*linker, *flags, source, "-o", binary], check=True)
    return importlib.util.module_from_spec(importlib.util.spec_from_file_location("probe", binary))


def some_data(chance):
    """Return names, noise, nearly valid UTF-8, or runs that outlast a vector and its 8-bit counters."""
    match chance.randrange(4):
        case 0:
            name = "".join(chance.choice((letter, letter.upper())) for letter in chance.choice(NAMES))
            return name.encode() + bytes(chance.choices(BYTES, k=chance.choice((0, 0, 1, 9))))
        case 1:
            return bytes(chance.choices(chance.sample(BYTES, chance.randint(1, 8)), k=chance.randrange(70)))
        case 2:
            data = bytearray(b"".join(chance.choices(CHARACTERS, k=chance.randint(1, chance.choice((12, 60))))))
            at = chance.randrange(len(data))
            data[at : at + chance.randrange(2)] = chance.choices(BYTES, k=chance.randrange(2))
            return bytes(data)
    runs = [chance.choice((b"a", b"\n", b"\r", b"\r\n", b"\x80", b"<a")) for _ in range(3)]
    return b"".join(run * chance.choice((1, 15, 16, 17, chance.randrange(50), 4200)) for run in runs)


def some_arguments(chance, name):
    """Return arguments for a primitive, chosen by the names of its parameters."""
    data = some_data(chance)
    if name == "join_ascii":
        data = data.translate(None, NON_ASCII)
    size = len(data)
    start = chance.choice((0, 0, chance.randint(-2, size + 2), chance.randint(0, size), -FAR, FAR))
    end = chance.choice((size, size, chance.randint(0, size + 20), max(0, start) + chance.randrange(35), FAR))
    word = data[max(0, start) :][: chance.randrange(12)].partition(b"\0")[0]
    values = {
        **TABLES,
        "data": data,
        "start": start,
        "at": start,
        "end": end,
        "low": chance.choice(b"\0\x01 !A"),
        "high": chance.choice(b"z~\x7f\x80\xff"),
        "mask": chance.choice((1, 2, 3, 128, 131)),
        "prefix": chance.choice((b"", b"https:")),
        "word": chance.choice((word, word.lower(), word.lower() + b"a")),
    }
    parameters = inspect.signature(getattr(search, name)).parameters
    return [values[name] if name in values else chance.choice(data[-20:] + BYTES[:12]) for name in parameters]


@pytest.mark.parametrize("name", sorted(PRIMITIVES.keys() - {"append"}))
def test_a_primitive_gives_what_its_twin_gives(probe, name):
    chance = random.Random(name)
    for _ in range(1500):
        arguments = some_arguments(chance, name)
        assert getattr(probe, name)(*arguments) == getattr(search, name)(*arguments), arguments


def test_append_adds_what_its_twin_adds(probe):
    chance = random.Random("append")
    compiled, plain = bytearray(), bytearray()
    for _ in range(300):
        arguments = some_arguments(chance, "cut")
        probe.append(compiled, *arguments)
        search.append(plain, *arguments)
    assert compiled == plain != b""


def test_no_declaration_is_overlooked():
    assert len(PRIMITIVES) == (NATIVE / "search.pxd").read_text("utf-8").count('"ls_') > 0
