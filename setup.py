"""Compile each module that has a .pxd file beside it. Where that fails, the same source runs uncompiled."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler.Options import get_directive_defaults
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

SOURCE = Path("src")
TRANSLATIONS = Path("build", "cython")
NATIVE = SOURCE / "linksift" / "native"
# The C types come from the .pxd files, and locals take theirs from what is assigned to them. The
# annotations are for mypy. Bounds checks stay on.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "infer_types": True, "auto_pickle": False}
# No compiled object is ever part of a cycle, and untracked links spare the collector a walk over each.
# Cython has this directive only as a decorator, which plain Python could not import.
get_directive_defaults()["no_gc"] = True
GCC_FLAGS = ["-O3", "-g0", "-fno-plt", "-finline-limit=1000"]
# These gain a tenth from becoming one function each. The others would only take longer to compile.
INLINED_WHOLE = ("tokenizer", "resolver", "hosts")
INLINING_FLAGS = ["-finline-limit=20000", "--param=inline-unit-growth=300", "--param=large-function-growth=2000"]


def compiler_flags(module: str) -> list[str]:
    if sys.platform == "win32":
        return []
    if os.environ.get("LINKSIFT_NO_OPTIMIZE"):
        return ["-O0", "-g0"]
    return GCC_FLAGS + INLINING_FLAGS if module in INLINED_WHOLE else GCC_FLAGS


def declarations_changed() -> bool:
    """Cython does not follow `from package cimport module`, and would keep C that no longer fits."""
    translated = min((path.stat().st_mtime for path in TRANSLATIONS.rglob("*.c")), default=0)
    return any(path.stat().st_mtime > translated for path in SOURCE.rglob("*.pxd"))


def extension(declarations: Path) -> Extension:
    return Extension(
        ".".join(declarations.relative_to(SOURCE).with_suffix("").parts),
        [declarations.with_suffix(".py").as_posix()],
        include_dirs=[NATIVE.as_posix()],
        depends=[header.as_posix() for header in NATIVE.glob("*.h")],
        extra_compile_args=compiler_flags(declarations.stem),
    )


def extensions() -> list[Extension]:
    if os.environ.get("LINKSIFT_NO_COMPILE"):
        return []
    # native/ is inlined into the modules that use it, and __init__.pxd only marks a package.
    hot = [path for path in sorted(SOURCE.rglob("*.pxd")) if path.parent != NATIVE and path.stem != "__init__"]
    return cythonize(
        [extension(path) for path in hot],
        build_dir=TRANSLATIONS.as_posix(),
        force=declarations_changed(),
        include_path=[SOURCE.as_posix()],
        compiler_directives=DIRECTIVES,
    )


class AllOrNothing(build_ext):
    """Compiled modules call each other in C, so if one fails, none may be installed."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            if os.environ.get("LINKSIFT_MUST_COMPILE"):
                raise
            self.warn(f"linksift will run uncompiled, and slower: {error}")
            for module in self.extensions:
                Path(self.build_lib, self.get_ext_filename(module.name)).unlink(missing_ok=True)
            self.extensions = self.distribution.ext_modules = []


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNothing})
