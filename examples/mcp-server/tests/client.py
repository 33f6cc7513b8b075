"""Uses the example server through the official Python client: `client.py BINARY MODE`."""

import asyncio
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.extensions.skills.client import SkillsClientExtension
from mcp_types import TextContent


async def call(client: Client, tool: str, **arguments: object) -> tuple[bool, str]:
    """Whether the call succeeded, and its text."""
    result = await client.call_tool(tool, arguments)
    return not result.is_error, "".join(block.text for block in result.content if isinstance(block, TextContent))


async def use_tools(client: Client) -> None:
    async def expect(wanted: str, tool: str, *, succeeds: bool = True, **arguments: object) -> None:
        succeeded, text = await call(client, tool, **arguments)
        assert succeeded == succeeds and wanted in text, (tool, arguments, text)

    offered = {tool.name for tool in (await client.list_tools()).tools}
    assert {"list_skills", "load_skill", "load_skill_resource", "run_skill_script"} <= offered, offered
    await expect("next-version", "list_skills")
    await expect("# Summarise a table", "load_skill", name="csv-summary")
    await expect("# Reporting figures", "load_skill_resource", name="csv-summary", path="references/style.md")

    run = "run_skill_script"
    await expect("revenue: count 3, sum 670,", run, name="csv-summary", path="scripts/summarise.py")
    await expect("n: count 2, sum 5,", run, name="csv-summary", path="scripts/summarise.py", args=["n\n2\n3"])
    await expect("1.5.0", run, name="next-version", path="scripts/next.sh", args=["1.4.2", "feature"])
    await expect("usage:", run, succeeds=False, name="next-version", path="scripts/next.sh", args=["one", "fix"])


async def use_prompts(client: Client) -> None:
    assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["csv-summary", "next-version"]
    [message] = (await client.get_prompt("next-version", {"arguments": "1.4.2"})).messages
    assert isinstance(message.content, TextContent) and message.content.text.endswith("ARGUMENTS: 1.4.2"), message


async def use_extension(client: Client) -> None:
    """`read_file` checks the size, the digest and the frontmatter against the skill's entry."""
    extension = client.extension(SkillsClientExtension)
    skills = (await extension.list_skills()).skills
    assert [skill.frontmatter["name"] for skill in skills] == ["csv-summary", "next-version"]
    for skill in skills:
        assert (await extension.get_skill(skill.uri)).skill == skill
        assert skill.resources != "dynamic"
        for resource in skill.resources:
            file = await extension.read_file(skill, resource.uri)
            original = Path(__file__).parents[1] / "skills" / resource.uri.removeprefix("skill://")
            assert file.content == original.read_bytes(), resource.uri
    scripts = await extension.read_directory("skill://csv-summary/scripts")
    assert [script.name for script in scripts.resources] == ["columns.py", "summarise.py"]


async def main(binary: Path, mode: str) -> None:
    server = StdioServerParameters(command=str(binary), cwd=binary.parent)
    async with Client(server, mode=mode, extensions=[SkillsClientExtension()]) as client:
        await use_tools(client)
        await use_prompts(client)
        await use_extension(client)
        print(client.protocol_version)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2]))
