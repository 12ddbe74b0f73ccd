import json

from openai import OpenAI
from opentelemetry import trace

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": CITY}}]

client = OpenAI()
messages = [{"role": "user", "content": "Is it warmer in Paris or in Rome?"}]

# One span around the whole loop makes its calls one run.
with trace.get_tracer("app").start_as_current_span("request", attributes={"user.id": "user-42"}):
    while True:
        completion = client.chat.completions.create(model="gpt-5-mini", messages=messages, tools=TOOLS)
        reply = completion.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            break
        for call in reply.tool_calls:
            city = json.loads(call.function.arguments)["city"]
            weather = f"{city}: {24 if city == 'Rome' else 14} degrees"
            messages.append({"role": "tool", "tool_call_id": call.id, "content": weather})

print(reply.content)
