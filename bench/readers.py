"""Models that answer a sheet: through the anthropic SDK, or on an OpenAI-compatible server."""

import json
import os
from collections.abc import Callable
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_PATIENCE = 600  # Seconds.


def anthropic_reader(model: str) -> Callable[[str], str]:
    if not os.environ.get("ANTHROPIC_API_KEY"):
        raise SystemExit("asking Claude needs a key: set ANTHROPIC_API_KEY. Nothing was asked.")
    try:
        import anthropic
    except ImportError:
        raise SystemExit("asking Claude needs the SDK: pip install anthropic") from None

    def ask(sheet: str) -> str:
        try:
            with anthropic.Anthropic(max_retries=4) as client:
                reply = client.messages.create(
                    model=model, max_tokens=8000, messages=[{"role": "user", "content": sheet}]
                )
        except anthropic.APIError as error:
            raise SystemExit(f"the API gave no answer: {error}") from None
        return "".join(block.text for block in reply.content if block.type == "text")

    return ask


def openai_reader(model: str, base_url: str) -> Callable[[str], str]:
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("OPENAI_API_KEY"):
        headers["Authorization"] = f"Bearer {key}"

    def ask(sheet: str) -> str:
        body = json.dumps({"model": model, "messages": [{"role": "user", "content": sheet}]})
        try:
            request = Request(f"{base_url.rstrip('/')}/chat/completions", body.encode(), headers)
            with urlopen(request, timeout=_PATIENCE) as response:
                return str(json.load(response)["choices"][0]["message"]["content"])
        except (OSError, ValueError, LookupError) as error:
            if isinstance(error, HTTPError):
                error.close()  # It is the open response too.
            raise SystemExit(f"{base_url} gave no answer: {error!r}") from None

    return ask
