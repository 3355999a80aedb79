"""Claude's own token counts, from the token-counting call of the official SDK."""

import os
from functools import cache

from bench.sizes import Count


def claude_counter(model: str) -> Count:
    if not os.environ.get("ANTHROPIC_API_KEY"):
        raise SystemExit("Claude's counts need a key: set ANTHROPIC_API_KEY. Nothing was measured.")
    try:
        import anthropic
    except ImportError:
        raise SystemExit("Claude's counts need the SDK: pip install anthropic") from None

    @cache
    def with_wrapper(text: str) -> int:
        try:
            with anthropic.Anthropic(max_retries=4) as client:
                return client.messages.count_tokens(
                    model=model, messages=[{"role": "user", "content": text}]
                ).input_tokens
        except anthropic.AuthenticationError:
            raise SystemExit("the API refused ANTHROPIC_API_KEY (401); check the key") from None
        except anthropic.RateLimitError:
            raise SystemExit("the API's rate limit held through retries (429); try later") from None
        except anthropic.APIError as error:
            raise SystemExit(f"the API could not count tokens: {error}") from None

    # A message may not be empty, so the wrapper is what a one-token message costs, less one.
    return lambda text: with_wrapper(text) - (with_wrapper("a") - 1) if text else 0
