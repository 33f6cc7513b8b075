"""Parses the Python scripts and requirements files in the JSON on stdin, and prints what they need. It runs none."""

from __future__ import annotations

import ast
import json
import posixpath
import sys
import warnings
from collections.abc import Iterator
from importlib import import_module
from typing import Any

# An import under a test of one of these is for some systems only.
CONDITIONS = ("platform", "os.name", "version_info", "TYPE_CHECKING")
CATCHING = ("ImportError", "ModuleNotFoundError", "Exception")


def gives_up(handler: ast.ExceptHandler) -> bool:
    def is_exit(node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("exit", "die", "fail"))

    return any(isinstance(node, ast.Raise) or is_exit(node) for node in ast.walk(handler))


def tolerates(node: ast.Try) -> bool:
    """Whether the script goes on if an import in the block fails."""
    catching = [h for h in node.handlers if h.type is None or any(name in ast.unparse(h.type) for name in CATCHING)]
    return bool(catching) and not gives_up(catching[0])


def imports(tree: ast.AST) -> Iterator[dict[str, Any]]:
    pending = [(tree, False)]
    while pending:
        node, is_optional = pending.pop()
        if isinstance(node, ast.Import):
            yield from ({"module": alias.name, "is_optional": is_optional} for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield {"module": node.module, "names": [alias.name for alias in node.names], "is_optional": is_optional}
        elif isinstance(node, ast.Try):
            pending += [(child, is_optional or tolerates(node)) for child in node.body + node.orelse]
            pending += [(child, True) for child in node.handlers]
            pending += [(child, is_optional) for child in node.finalbody]
        else:
            is_conditional = isinstance(node, ast.If) and any(word in ast.unparse(node.test) for word in CONDITIONS)
            pending += [(child, is_optional or is_conditional) for child in ast.iter_child_nodes(node)]


def commands(tree: ast.AST) -> Iterator[str]:
    """The first word of each list, if the script starts programs at all."""
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.Name) and node.id == "subprocess" for node in nodes):
        firsts = (node.elts[0] for node in nodes if isinstance(node, ast.List) and node.elts)
        yield from (first.value for first in firsts if isinstance(first, ast.Constant) and isinstance(first.value, str))


def read_lists(pending: list[str], texts: dict[str, str]) -> dict[str, dict[str, list[str]]]:
    """Reads with pip's parser, but follows nothing out of the skill and expands no variable."""
    try:
        pip = import_module("pip._internal.req.req_file")
    except ImportError:
        sys.exit("a `requirements.txt` takes pip: sudo apt install python3-pip")
    lists: dict[str, dict[str, list[str]]] = {}
    while pending:
        path = pending.pop()
        if path in lists:
            continue
        found = lists[path] = {"requirements": [], "others": []}
        for _, line in pip.ignore_comments(pip.join_lines(enumerate(texts[path].splitlines(), start=1))):
            try:
                requirement, options = pip.get_line_parser(None)(line)
            except pip.OptionParsingError:
                found["others"].append(line)
                continue
            included = [posixpath.normpath(posixpath.join(path, "..", name)) for name in options.requirements or []]
            if requirement:
                found["requirements"].append(requirement.strip())
            elif included and included[0] in texts:
                pending.append(included[0])
            else:
                found["others"].append(line)
    return lists


def main() -> None:
    if not hasattr(sys, "stdlib_module_names"):
        sys.exit("it takes Python 3.10 or later")
    warnings.simplefilter("ignore")
    given = json.load(sys.stdin.buffer)
    answer: dict[str, Any] = {"imports": [], "commands": [], "unparsed": []}
    for path, text in given["scripts"].items():
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            answer["unparsed"].append([path, str(error).replace("<unknown>, ", "")])
            continue
        others = (each for each in imports(tree) if each["module"].split(".")[0] not in sys.stdlib_module_names)
        answer["imports"] += [{**each, "file": path} for each in others]
        answer["commands"] += [word for word in commands(tree) if word.isascii()]
    if given["lists"]:
        answer["lists"] = read_lists(given["lists"], given["texts"])
    json.dump(answer, sys.stdout)


main()
