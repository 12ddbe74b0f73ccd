"""Keeps a program to the servers that its test started. Given no address, a client falls back to its maker's."""

import os
import sys
from urllib.parse import urlsplit

ALLOWED = {("127.0.0.1", int(port)) for port in os.environ.get("TEST_PORTS", "").split()}


def insist(host, port):
    if (host, port) not in ALLOWED:
        raise PermissionError(f"{host}:{port} is not one of the test's servers")


def audit(event, args):
    if event == "socket.getaddrinfo":
        insist(*args[:2])
    elif event == "socket.connect":
        insist(*args[1][:2])


# gRPC opens its sockets in C, out of the hook's sight, so its address is checked here.
try:
    for name in ("OPENAI_BASE_URL", "OTEL_EXPORTER_OTLP_ENDPOINT"):
        address = urlsplit(os.environ.get(name, ""))
        insist(address.hostname, address.port)
except (PermissionError, ValueError) as error:
    # Python would print an exception from a .pth file and go on.
    print(f"{name}: {error}", file=sys.stderr, flush=True)
    os._exit(2)

sys.addaudithook(audit)
