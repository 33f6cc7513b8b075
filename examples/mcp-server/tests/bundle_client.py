"""Works on a sheet through a bundle of `examples/documents/skills`: `bundle_client.py BUNDLE`."""

import asyncio
import base64
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp_types import BlobResourceContents, ContentBlock, ImageContent, ResourceLink, TextContent

SHEET = b"tea,19\ncake,23\ntotal,=SUM(B1:B2)\n"


async def call(client: Client, tool: str, **arguments: object) -> list[ContentBlock]:
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.content


async def main(bundle: Path) -> None:
    flags = ["--sandbox", "isolated", "--workspace-tools"]
    async with Client(StdioServerParameters(command=str(bundle), args=flags, cwd=bundle.parent)) as client:
        [message] = (await client.get_prompt("office", {"arguments": "costs.csv"})).messages
        assert isinstance(message.content, TextContent) and message.content.text.endswith("ARGUMENTS: costs.csv")

        await call(client, "upload_file", name="costs.csv", content=base64.b64encode(SHEET).decode())
        run, sheet = "run_skill_script", ["../../uploads/costs.csv"]
        answer, link = await call(client, run, name="office", path="scripts/recalculate.sh", args=sheet)
        assert isinstance(answer, TextContent) and "total,42" in answer.text, answer
        assert isinstance(link, ResourceLink) and link.name == "costs.xlsx", link
        [workbook] = (await client.read_resource(link.uri)).contents
        assert isinstance(workbook, BlobResourceContents) and base64.b64decode(workbook.blob).startswith(b"PK")

        await call(client, run, name="office", path="scripts/preview.sh", args=["../../outputs/costs.xlsx"])
        _, picture = await call(client, "read_file", path="outputs/costs.png")
        assert isinstance(picture, ImageContent) and picture.mime_type == "image/png", picture
        print(client.protocol_version)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
