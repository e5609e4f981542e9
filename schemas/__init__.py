"""The JSON Schemas of the formats that goldgate reads and writes."""

import json
import os
from typing import Any


def load(name: str) -> dict[str, Any]:
    """Return the schema in ``<name>.schema.json``."""
    # Not importlib.resources: importing it would cost every hook about as much as its check.
    with open(os.path.join(os.path.dirname(__file__), f"{name}.schema.json"), encoding="utf-8") as file:
        schema: dict[str, Any] = json.load(file)
    return schema
