"""The shop behind the Python agents. A refund is a line in the file that LEDGER names."""

import asyncio
import os
import random
import secrets
import uuid
from datetime import datetime

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


def start_tracing():
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


def preamble():
    return f"It is {datetime.now():%A, %B %d, %Y at %H:%M:%S}. Request id: {uuid.uuid4().hex}."


async def get_order(id: str) -> dict:
    """Look up an order, and quote its refund.

    Args:
        id: Such as A-1001
    """
    await asyncio.sleep(random.random() / 50)
    return {"id": id, "total": 80, "quote": f"qt_{secrets.token_hex(8)}", "quoted_at": str(datetime.now())}


async def get_policy(topic: str) -> str:
    """Read the shop's policy on a topic."""
    await asyncio.sleep(random.random() / 50)
    return "Damaged goods are refunded in full."


async def issue_refund(order: str, amount: float, quote: str) -> dict:
    """Refund an order."""
    with open(os.environ["LEDGER"], "a") as ledger:
        ledger.write(f"{order} {amount}\n")
    return {"refund": f"re_{secrets.token_hex(8)}", "amount": amount}
