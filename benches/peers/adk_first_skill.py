"""Lists a tree as a catalogue needs, and prints one skill's instructions.

The last line is the CPU time that this took, in seconds, after the imports.
"""

import sys
import time
from pathlib import Path

from google.adk.skills import list_skills_in_dir, load_skill_from_dir


def main(root: Path, name: str) -> None:
    start = time.process_time()
    if name not in list_skills_in_dir(root):
        sys.exit(f"there is no skill {name}")
    print(load_skill_from_dir(root / name).instructions)
    print(time.process_time() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
