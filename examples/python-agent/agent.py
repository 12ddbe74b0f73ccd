"""An agent that needs only Python's standard library, and knows nothing of Spanreel."""

import json
import os
import urllib.request

NOTES = {"/notes/todo.md": "Buy milk."}


def read_note(path):
    """Read a note."""
    return NOTES.get(path, "There is no such note.")


TOOLS = {"read_note": read_note}
PARAMETERS = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}


def ask(messages):
    tools = [
        {"type": "function", "function": {"name": name, "description": run.__doc__, "parameters": PARAMETERS}}
        for name, run in TOOLS.items()
    ]
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        json.dumps({"model": "gpt-5-mini", "messages": messages, "tools": tools}).encode(),
        {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]},
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)["choices"][0]["message"]


messages = [
    {"role": "system", "content": "You keep the user's notes."},
    {"role": "user", "content": os.environ["SPANREEL_TASK"]},
]
while (reply := ask(messages)).get("tool_calls"):
    messages.append(reply)
    for call in reply["tool_calls"]:
        result = TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
print(reply["content"])
