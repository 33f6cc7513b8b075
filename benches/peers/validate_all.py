"""Validates every skill of a tree in one process, and prints how many pass."""

import sys
from pathlib import Path

# The package has type hints, but no `py.typed` to say so.
from skills_ref import validate


def main(root: Path) -> None:
    print(sum(not validate(skill) for skill in root.iterdir()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
