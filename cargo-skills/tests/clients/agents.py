"""Starts each coding agent with the settings that `--config` printed, and with a mock for its model."""

import json
import socket
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model import Call, Json, Model

TOOLS = Path(__file__).resolve().parents[3] / "target/tools"
PACKAGES = TOOLS / "clients/node_modules"
KEY = "made-up"


@dataclass
class Start:
    """What one run of an agent starts from."""

    home: Path
    settings: str
    url: str
    prompt: str

    def write(self, path: str, text: str) -> str:
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return str(file)


Command = tuple[list[str], dict[str, str]]


def native(pattern: str) -> str:
    """The makers' own program for this machine. Their launchers need an install script to have run."""
    return str(min(PACKAGES.glob(pattern)))


def claude_code(start: Start) -> Command:
    command = [native("@anthropic-ai/claude-code-linux-*/claude"), "-p", start.prompt]
    command += ["--mcp-config", start.write("mcp.json", start.settings), "--strict-mcp-config"]
    command += ["--permission-mode", "manual", "--allowedTools", "mcp__skills"]
    variables = {"ANTHROPIC_BASE_URL": start.url, "ANTHROPIC_API_KEY": KEY}
    # With Anthropic's own address it defers tools unasked.
    return command, {**variables, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "ENABLE_TOOL_SEARCH": "true"}


def codex(start: Start) -> Command:
    provider = f'name = "mock"\nbase_url = "{start.url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"'
    features = "features.omit_skill_descriptions = false"
    server = start.settings.replace("# default_tools_approval_mode", "default_tools_approval_mode")
    start.write(
        ".codex/config.toml", f'model_provider = "mock"\n{features}\n[model_providers.mock]\n{provider}\n{server}'
    )
    command = [native("@openai/codex-linux-*/vendor/*/bin/codex"), "exec", "--skip-git-repo-check", start.prompt]
    return command, {"MOCK_KEY": KEY}


def gemini_cli(start: Start) -> Command:
    settings = json.loads(start.settings)
    settings["mcpServers"]["skills"]["trust"] = True
    settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    start.write(".gemini/settings.json", json.dumps(settings))
    command = [str(TOOLS / "conda/bin/node"), str(PACKAGES / ".bin/gemini"), "-m", "gemini-2.5-pro", "-p", start.prompt]
    variables = {"GOOGLE_GEMINI_BASE_URL": start.url, "GEMINI_API_KEY": KEY}
    return command, {**variables, "GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}


def opencode(start: Start) -> Command:
    settings = json.loads(start.settings)
    settings["provider"] = {"anthropic": {"options": {"baseURL": f"{start.url}/v1", "apiKey": KEY}}}
    start.write(".config/opencode/opencode.json", json.dumps(settings))
    words = start.prompt.split()
    if words[0].startswith("/"):
        words[:1] = ["--command", words[0][1:]]
    variables = {f"OPENCODE_DISABLE_{part}": "1" for part in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")}
    return [native("opencode-linux-*/bin/opencode"), "run", *words], variables


@dataclass
class Agent:
    command: Callable[[Start], Command]
    tool_prefix: str
    # What the user types before a prompt's name. None if the agent has no prompts.
    prompt_prefix: str | None

    def run(self, home: Path, folder: Path, settings: str, prompt: str, calls: list[Call]) -> list[Json]:
        """The requests that the model got, when it was to make `calls`."""
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], f"an agent is started only where there is no network, not with {interfaces}"
        with Model([Call(self.tool_prefix + call.tool, call.arguments) for call in calls]) as model:
            command, variables = self.command(Start(home, settings, model.url, prompt))
            variables |= {"HOME": str(home), "PATH": "/usr/bin:/bin"}
            done = subprocess.run(
                command,
                check=False,
                cwd=folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=300,
            )
            model.shutdown()
        assert done.returncode == 0 and len(model.requests) == len(calls) + 1, (len(model.requests), done)
        return model.requests


AGENTS = {
    "claude-code": Agent(claude_code, "mcp__skills__", "/mcp__skills__"),
    "codex": Agent(codex, "mcp__skills__", None),
    "gemini-cli": Agent(gemini_cli, "mcp_skills_", "/"),
    "opencode": Agent(opencode, "skills_", "/skills:"),
}
