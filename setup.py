"""Compile the kernels: the modules whose first line is a Cython directive. The rest is in pyproject.toml."""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

HEADERS = Path(sysconfig.get_path("include"))
# A wheel must run on any CPU of its family, whatever this Python was built for.
BASELINE = ["-march=x86-64"] if (sys.platform, platform.machine()) == ("linux", "x86_64") else []
OPTIONS = ["-O3", "-g0", "-ffp-contract=off"]


def has_compiler() -> bool:
    """Whether the system's compiler works: macOS has a stub, and slim images have no C library headers."""
    if sys.platform == "win32":
        return False  # zig is as fast, and needs no Visual Studio
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    with TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text("#include <Python.h>\n")
        command = [*compiler, "-shared", f"-I{HEADERS}", "probe.c"]
        try:
            return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0
        except OSError:
            return False


HAS_HEADERS = (HEADERS / "Python.h").is_file()
NEEDS_ZIG = HAS_HEADERS and not has_compiler()


class BuildKernels(build_ext):
    def run(self) -> None:
        from Cython.Build import cythonize

        directives = {"language_level": 3, "infer_types": True, "auto_pickle": False}
        translated = cythonize(
            self.extensions, build_dir="build/c", compiler_directives=directives, quiet=True
        )
        for extension, translation in zip(self.extensions, translated, strict=True):
            extension.sources = translation.sources
        self.parallel = True
        super().run()

    def build_extension(self, extension: Extension) -> None:
        if not NEEDS_ZIG:
            extension.extra_compile_args = OPTIONS + BASELINE
            super().build_extension(extension)
            return
        library = Path(self.get_ext_fullpath(extension.name))
        library.parent.mkdir(parents=True, exist_ok=True)
        linking = {
            "win32": [f"-L{Path(sys.base_prefix, 'libs')}", f"-lpython3{sys.version_info.minor}"],
            "darwin": ["-undefined", "dynamic_lookup"],
        }.get(sys.platform, ["-fPIC"])
        zig = [
            sys.executable,
            "-m",
            "ziglang",
            "cc",
            "-shared",
            "-mcpu=baseline",
            "-fwrapv",
            "-DNDEBUG",
            "-w",
        ]
        if subprocess.run(
            [*zig, *OPTIONS, f"-I{HEADERS}", *extension.sources, *linking, "-o", library]
        ).returncode:
            raise CompileError(f"zig could not compile {extension.name}")


def kernels() -> list[Extension]:
    sources = (
        path for path in sorted(Path("csnb").rglob("*.py")) if path.read_bytes().startswith(b"# cython:")
    )
    return [Extension(".".join(path.with_suffix("").parts), [path.as_posix()]) for path in sources]


setup(
    ext_modules=kernels() if HAS_HEADERS else [],
    setup_requires=["ziglang>=0.13"] if NEEDS_ZIG else [],
    cmdclass={"build_ext": BuildKernels},
)
