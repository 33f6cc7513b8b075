"""Uses an All-in-one sandbox through the official client: `aio_client.py URL FOLDER`, with `SANDBOX_KEY` set."""

import base64
import os
import sys
from pathlib import Path

from agent_sandbox import Sandbox

CONTENT = bytes(range(256))


def move_files(sandbox: Sandbox, path: str) -> None:
    for append in (False, True):
        content = base64.b64encode(CONTENT).decode()
        written = sandbox.file.write_file(file=path, content=content, encoding="base64", append=append)
        assert written.success and written.data and written.data.file == path, written
    assert b"".join(sandbox.file.download_file(path=path)) == CONTENT * 2

    refused = sandbox.file.write_file(file=f"{path}/below", content="", encoding="base64", append=False)
    assert refused.success is False and refused.message, refused


def follow_a_command(sandbox: Sandbox, gate: Path) -> None:
    """The command cannot end before `gate` exists, so it has to be polled."""
    command = f"until [ -e {gate.name} ]; do sleep 0.05; done; echo 世界; echo oops >&2; exit 3"
    started = sandbox.bash.exec(command=command, timeout=20, hard_timeout=60, max_output_length=0).data
    assert started and (started.status, started.command) == ("running", command), started
    gate.touch()

    # The hard timeout ends this loop if nothing else does.
    while True:
        output = sandbox.bash.output(
            session_id=started.session_id,
            command_id=started.command_id,
            offset=0,
            stderr_offset=0,
            wait=True,
            wait_timeout=20,
        ).data
        assert output and output.command, output
        if output.command.status != "running":
            break
    assert (output.command.status, output.command.exit_code) == ("completed", 3), output
    assert (output.stdout, output.stderr) == ("世界\n", "oops\n"), output
    assert sandbox.bash.close_session(started.session_id).success


def main(url: str, folder: str) -> None:
    sandbox = Sandbox(base_url=url, headers={"X-AIO-API-Key": os.environ["SANDBOX_KEY"]})
    move_files(sandbox, f"{folder}/a b+é.bin")
    follow_a_command(sandbox, Path(folder, "gate"))


if __name__ == "__main__":
    main(*sys.argv[1:])
