"""Python's openai-agents, chained by previous_response_id, with a handoff, traced by OpenInference."""

import os

from agents import Agent, Runner, function_tool
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from shop import get_order, get_policy, issue_refund, preamble, start_tracing

start_tracing()
OpenAIAgentsInstrumentor().instrument()

billing = Agent(
    name="Billing",
    model="gpt-5-mini",
    instructions=f"You make refunds. Be brief. {preamble()}",
    tools=[function_tool(run) for run in [issue_refund]],
)
triage = Agent(
    name="Triage",
    model="gpt-5-mini",
    instructions=f"You look into complaints, and leave money to Billing. {preamble()}",
    tools=[function_tool(run) for run in [get_order, get_policy]],
    handoffs=[billing],
)

print(Runner.run_sync(triage, os.environ["SPANREEL_TASK"], auto_previous_response_id=True).final_output)
