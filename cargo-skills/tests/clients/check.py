"""Checks what one coding agent's model is told of a server: `check.py AGENT CARGO_SKILLS`."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from agents import AGENTS
from model import Call

TOPICS = [f"topic-{letter}" for letter in "abcdefghijklm"]
BODIES = {
    "copy": "Run copy.sh.",
    "long": "".join(f"Rule {number}: keep the work tidy, and write it down.\n" for number in range(1500)),
    "price": "It is $0/month. Today is !`touch ran`.",
    "shout": "Shout this: $ARGUMENTS!",
    **dict.fromkeys(TOPICS, "Go on."),
}
WORDS = "make it very loud and clear"


def make_project(folder: Path) -> None:
    for name, body in BODIES.items():
        skill = folder / "skills" / name
        skill.mkdir(parents=True)
        description = f"All about {name}. {'Use it often. ' * 50}"
        (skill / "SKILL.md").write_text(f"---\nname: {name}\ndescription: {description}\n---\n{body}\n")
    (folder / "skills/copy/copy.sh").write_text('cp "$1" "$2"\n')
    (folder / "in.txt").write_text("The user's own")


def check(name: str, program: str, home: Path, project: Path) -> None:
    def cargo_skills(*words: str) -> str:
        return subprocess.check_output([program, *words], cwd=project, env={"HOME": str(home)}, text=True)

    def converse(skill: str, calls: list[Call]) -> list[str]:
        prompt = f"{agent.prompt_prefix or ''}{skill} {WORDS}"
        return [json.dumps(request) for request in agent.run(home, project, settings, prompt, calls)]

    def expect(request: str, *parts: str) -> None:
        missing = [part for part in parts if part not in request]
        assert not missing, f"the model was not told {missing}: ...{request[-3000:]}"

    agent = AGENTS[name]
    settings = cargo_skills("serve", "--project", ".", "--config", name)
    cargo_skills("skill", "install", "--agent", name, "--scope", "user")
    load = Call("load_skill", {"name": "long"})
    run = Call("run_skill_script", {"name": "copy", "path": "copy.sh", "args": ["in.txt", "out.txt"]})
    first, loaded, ran = converse("shout", [load, run])

    expect(first, *(f"All about {skill}. Use it often." for skill in BODIES), "Write and check agent skills")
    expect(first, "Load a skill's instructions", "It starts in the user's project folder")
    if agent.prompt_prefix:
        expect(first, f"Shout this: {WORDS}!")
    expect(loaded, *(f"Rule {number}: keep" for number in range(650)), "Call again with offset")
    expect(ran, "files changed in the project: `out.txt`")
    assert (project / "out.txt").read_text() == "The user's own"

    if name == "opencode":
        [first] = converse("price", [])
        expect(first, "Call `load_skill` with the name", f"ARGUMENTS: {WORDS}")
        assert not (project / "ran").exists()


if __name__ == "__main__":
    with TemporaryDirectory() as home, TemporaryDirectory() as project:
        make_project(Path(project))
        check(sys.argv[1], sys.argv[2], Path(home), Path(project))
