"""Asks about the weather in the ways that the documented agent does not. Each is a run, whose user is its name."""

import json
import os

from openai import OpenAI
from opentelemetry import trace

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
client = OpenAI()
history = [{"role": "user", "content": "Is it warmer in Paris or in Rome?"}]


def weather(arguments):
    city = json.loads(arguments)["city"]
    return f"{city}: {24 if city == 'Rome' else 14} degrees"


def streamed_chat():
    chunks = client.chat.completions.create(
        model="gpt-5-mini",
        messages=history,
        tools=[{"type": "function", "function": {"name": "get_weather", "parameters": CITY}}],
        stream=True,
        stream_options={"include_usage": True},
    )
    calls = {}
    for chunk in chunks:
        for part in (chunk.choices and chunk.choices[0].delta.tool_calls) or []:
            function = {"name": part.function.name, "arguments": ""}
            call = calls.setdefault(part.index, {"id": part.id, "type": "function", "function": function})
            call["function"]["arguments"] += part.function.arguments
    history.append({"role": "assistant", "tool_calls": list(calls.values())})
    for call in calls.values():
        history.append({"role": "tool", "tool_call_id": call["id"], "content": weather(call["function"]["arguments"])})
    return calls


def responses(stream=False):
    tools = [{"type": "function", "name": "get_weather", "parameters": CITY}]
    reply = client.responses.create(model="gpt-5-mini", input=history, tools=tools, stream=stream)
    output = (list(reply)[-1].response if stream else reply).output
    history.extend(output)
    calls = [item for item in output if item.type == "function_call"]
    for call in calls:
        history.append({"type": "function_call_output", "call_id": call.call_id, "output": weather(call.arguments)})
    return calls


WAYS = {"streamed chat": streamed_chat, "responses": responses, "streamed responses": lambda: responses(stream=True)}

tracer = trace.get_tracer("app")
for name, ask in WAYS.items():
    del history[1:]
    with tracer.start_as_current_span("request", attributes={"user.id": name}):
        while ask():
            pass
