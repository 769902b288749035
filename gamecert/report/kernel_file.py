"""The kernel as one file, which goes beside a report's certificates."""

from pathlib import Path

from gamecert import kernel

_MARK = "#### "
_LOADER = f'''"""Replays certificates with any Python from 3.11 on. Written by `gamecert all`.

    python3 gamecert-kernel.py certificates

Below this loader are the files of gamecert/kernel, unchanged but for a "#" before each line.
"""

import sys
from importlib.machinery import ModuleSpec
from pathlib import Path

SOURCES = {{"gamecert": ""}}
for part in Path(__file__).read_text("utf-8").split("\\n{_MARK}")[1:]:
    name, *lines = part.split("\\n")
    SOURCES[name] = "\\n".join(line[2:] for line in lines)


class Loader:
    def find_spec(self, name, path, target=None):
        return ModuleSpec(name, self, is_package=True) if name in SOURCES else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(SOURCES[module.__name__], module.__name__, "exec"), vars(module))


if sys.version_info < (3, 11):
    sys.exit("error: the kernel needs Python 3.11 or later")
sys.path[:] = [folder for folder in sys.path if folder != str(Path(__file__).resolve().parent)]
sys.meta_path.insert(0, Loader())
sys.stdout.reconfigure(errors="backslashreplace")
sys.exit(__import__("gamecert.kernel.__main__", fromlist=["main"]).main(sys.argv[1:]))
'''


def kernel_file() -> str:
    folder = Path(kernel.__file__).parent
    parts = [_LOADER]
    for file in sorted(folder.rglob("*.py")):
        path = file.relative_to(folder).with_suffix("").parts
        name = ".".join([kernel.__name__, *path]).removesuffix(".__init__")
        lines = (f"# {line}".rstrip(" ") for line in file.read_text("utf-8").split("\n"))
        parts.append("\n".join([_MARK + name, *lines]))
    return "\n".join(parts) + "\n"
