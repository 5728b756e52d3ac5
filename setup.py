"""Has make build the extension module, with the flags that the kernels' accuracy needs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildWithMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        # make cannot take a space in a path, which a temporary folder's may have.
        build = "build/pip"
        module = f"{build}/python/aniso/_kernels.abi3.so"
        subprocess.run(["make", module, f"BUILD={build}", f"PACKAGE_PYTHON={sys.executable}",
                        f"CFLAGS={os.environ.get('CFLAGS', '')} -O3"], check=True)
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(module, target)


header = Path("src/include/aniso/status.h").read_text(encoding="utf-8")
setup(
    version=re.findall(r'#define ANISO_VERSION "(.*)"', header)[0],
    ext_modules=[Extension("aniso._kernels", [], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithMake},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
