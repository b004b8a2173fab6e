"""Compile each module that has a .pxd file beside it. Where that fails, the same source runs uncompiled."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
NATIVE = SOURCE / "linksift" / "native"
# The C types come from the .pxd files, and locals take theirs from what is assigned to them. The
# annotations are for mypy. Bounds checks stay on.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "infer_types": True, "boundscheck": True}


def extension(declarations: Path) -> Extension:
    return Extension(
        ".".join(declarations.relative_to(SOURCE).with_suffix("").parts),
        [declarations.with_suffix(".py").as_posix()],
        include_dirs=[NATIVE.as_posix()],
        depends=[header.as_posix() for header in NATIVE.glob("*.h")],
        extra_compile_args=[] if sys.platform == "win32" else ["-O2", "-g0"],
    )


def extensions() -> list[Extension]:
    if os.environ.get("LINKSIFT_NO_COMPILE"):
        return []
    # native/ is inlined into the modules that use it, and __init__.pxd only marks a package.
    hot = [path for path in sorted(SOURCE.rglob("*.pxd")) if path.parent != NATIVE and path.stem != "__init__"]
    return cythonize(
        [extension(path) for path in hot],
        build_dir="build/cython",
        include_path=[SOURCE.as_posix()],
        compiler_directives=DIRECTIVES,
    )


setup(ext_modules=extensions())
