"""A scripted model on loopback, which speaks enough of Anthropic's, OpenAI's and Google's streaming APIs."""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    """A call of one of the server's tools, by the name that the client gives it."""

    tool: str
    arguments: Json


class Model(ThreadingHTTPServer):
    """Makes each of `calls` in turn, and then says that it is done."""

    def __init__(self, calls: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls = iter(calls)
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        apis = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": google}
        api = next((api for end, api in apis.items() if self.path.split("?")[0].endswith(end)), None)
        if api is None:
            return self.send_error(404)
        request, call = json.loads(body), None
        # A request for the conversation's title has no tools. Codex lists its own among the input.
        if request.get("tools") or api is openai:
            self.server.requests.append(request)
            call = next(self.server.calls, None)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in api(call, f"call_{len(self.server.requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def anthropic(call: Call | None, key: str) -> Iterator[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": key, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": key, "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def openai(call: Call | None, key: str) -> Iterator[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        # Codex's model calls tools from JavaScript.
        code = f"text(await tools.{call.tool}({json.dumps(call.arguments)}))"
        item = {"type": "custom_tool_call", "call_id": key, "name": "exec", "input": code}
    yield {"type": "response.created", "response": {"id": key}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": key}}


def google(call: Call | None, _key: str) -> Iterator[Json]:
    part = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": "Done."}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
