"""Pydantic AI on Chat Completions, with a structured answer and its own instrumentation."""

import os

from pydantic import BaseModel
from pydantic_ai import Agent
from shop import get_order, get_policy, issue_refund, preamble, start_tracing

start_tracing()
Agent.instrument_all()


class Outcome(BaseModel):
    message: str


agent = Agent(
    "openai-chat:gpt-4.1-mini",
    name="support",
    instructions=f"You handle complaints. Be brief. {preamble()}",
    tools=[get_order, get_policy, issue_refund],
    output_type=Outcome,
    model_settings={"temperature": 0.2},
)

print(agent.run_sync(os.environ["SPANREEL_TASK"]).output.message)
