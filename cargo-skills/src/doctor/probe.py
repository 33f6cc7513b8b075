"""Finds which of the imports in `input.json` fail here, and which of its scripts this Python cannot parse."""

from __future__ import annotations

import ast
import importlib.util
import json
import platform
import sys
from pathlib import Path
from typing import Any


def try_import(module: str, names: list[str]) -> None:
    imported = __import__(module, fromlist=names or ["__name__"])
    for name in names:
        if name != "*" and not hasattr(imported, name):
            raise ImportError(f"it has no `{name}`")


def look_for(module: str) -> None:
    if importlib.util.find_spec(module.split(".")[0]) is None:
        raise ImportError("it is not installed")


def main() -> None:
    given: dict[str, Any] = json.loads(Path("input.json").read_text(encoding="utf-8"))
    found = Path("../../outputs/found").resolve()
    # A skill may import a module that has this script's name.
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != Path.cwd()]
    problems = {}
    for path, text in given["scripts"].items():
        try:
            ast.parse(text)
        except (SyntaxError, ValueError) as error:
            problems[path] = f"Python {platform.python_version()} cannot parse {path}: {error}"
    for each in given["imports"]:
        try:
            if given["may_import"]:
                try_import(each["module"], each["names"])
            else:
                look_for(each["module"])
        except (Exception, SystemExit) as error:  # noqa: BLE001
            problems.setdefault(each["root"], f"{each['file']} cannot import `{each['module']}`: {error!s:.200}")
    found.write_text(json.dumps(list(problems.values())), encoding="utf-8")


main()
