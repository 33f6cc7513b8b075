"""Reads a JSON list of requirements, and prints those that this Python does not meet."""

from __future__ import annotations

import json
import re
import sys
import sysconfig
from importlib import import_module, metadata
from pathlib import Path
from typing import Any


def parse(text: str) -> Any:
    """A `packaging` requirement, or None if that library is absent or refuses the text."""
    for module in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            return import_module(module).Requirement(text)
        except (ImportError, ValueError):
            continue
    return None


def installed_version(text: str) -> str | None:
    try:
        return metadata.version(re.split(r"[^\w.-]", text)[0])
    except metadata.PackageNotFoundError:
        return None


def is_met(text: str, version: str | None) -> bool | None:
    """None if that cannot be told."""
    requirement = parse(text)
    if requirement is None:
        # Only the name can be checked, and a marker may say that the package is for another system.
        return None if version is None and ";" in text else version is not None
    if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
        return True
    return version is not None and bool(requirement.specifier.contains(version, prereleases=True))


def main() -> None:
    versions = {text: installed_version(text) for text in json.load(sys.stdin.buffer)}
    results = {text: is_met(text, version) for text, version in versions.items()}
    unmet = {text: versions[text] for text, result in results.items() if result is False}
    unknown = [text for text, result in results.items() if result is None]
    is_managed = sys.prefix == sys.base_prefix and Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED").exists()
    json.dump({"executable": sys.executable, "is_managed": is_managed, "unmet": unmet, "unknown": unknown}, sys.stdout)


main()
