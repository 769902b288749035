"""Writes a small working paper, for its author to change."""

import keyword
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from gamecert.audit.installed import installed
from gamecert.core.errors import InputError

_TEMPLATES = Path(__file__).with_name("starter_files")
_NAME = re.compile(r"[A-Za-z]\w{0,39}", re.ASCII)


def write_starter(folder: Path) -> str:
    """Fill a new or empty folder. Returns the paper's key, which is made from the folder's name."""
    key = re.sub(r"[-. ]", "_", folder.resolve().name)
    if not _NAME.fullmatch(key) or keyword.iskeyword(key) or key == "tests":
        raise InputError(f"{folder}: a paper's name must suit a Python package, as my_paper does")
    try:
        if folder.is_symlink() or (folder.exists() and (folder.is_file() or any(folder.iterdir()))):
            raise InputError(f"{folder}: it is there already; choose another name")
        if key in installed() or key in sys.stdlib_module_names or _is_module(key):
            raise InputError(
                f"{folder}: a module or paper named {key} is installed; choose another"
            )
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".gamecert-draft-", dir=folder) as draft:
            for template in _TEMPLATES.rglob("*.in"):
                name = template.relative_to(_TEMPLATES).with_suffix("").as_posix()
                path = Path(draft, name.replace("NAME", key))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(template.read_text("utf-8").replace("NAME", key), "utf-8")
            for path in list(Path(draft).iterdir()):
                shutil.move(path, folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot write: {error.strerror}") from None
    return key


def _is_module(name: str) -> bool:
    spec = find_spec(name)
    return spec is not None and spec.origin is not None
