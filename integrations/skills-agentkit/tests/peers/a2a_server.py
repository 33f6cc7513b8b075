"""An agent on the official A2A server, on loopback. Prints its port, and a line when a task waits or is cancelled."""

import asyncio
import socket

import uvicorn
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.apps import A2AStarletteApplication
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Part, TextPart


def parts(text: str) -> list[Part]:
    return [Part(root=TextPart(text=text))]


def updater(context: RequestContext, queue: EventQueue) -> TaskUpdater:
    assert context.task_id and context.context_id
    return TaskUpdater(queue, context.task_id, context.context_id)


class Agent(AgentExecutor):
    """Fails or waits if it is told to, and otherwise says what it was sent."""

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task, prompt = updater(context, event_queue), context.get_user_input()
        await task.start_work()
        if prompt == "fail":
            await task.failed(task.new_agent_message(parts("no disk")))
        elif prompt == "wait":
            print("waiting", flush=True)
            await asyncio.Event().wait()
        else:
            assert context.call_context
            token = context.call_context.state["headers"]["inbound_auth"]
            owner = f"{context.metadata['user_id']} in {context.metadata['session_id']}"
            await task.add_artifact(parts(f"{prompt} for {owner}, with a token of {len(token)} characters"))
            await task.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await updater(context, event_queue).cancel()
        print("cancelled", flush=True)


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    card = AgentCard(
        name="agent",
        description="Stands for the agent in a Skill sandbox.",
        url=f"http://127.0.0.1:{port}/a2a",
        version="1",
        capabilities=AgentCapabilities(),
        default_input_modes=["text"],
        default_output_modes=["text"],
        skills=[],
    )
    application = A2AStarletteApplication(card, DefaultRequestHandler(Agent(), InMemoryTaskStore()))
    print(port, flush=True)
    uvicorn.Server(uvicorn.Config(application.build(rpc_url="/a2a"), log_level="error")).run([listener])


if __name__ == "__main__":
    main()
