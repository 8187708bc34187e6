"""Anthropic's stream events and model names, which the API and the `claude` command share."""

from tui.voices.backends import failures
from tui.voices.backends.backend import Arrival, Json

FAMILIES = ("opus", "sonnet", "haiku", "fable")
_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def claude_model(persona_model: str) -> str:
    """The persona's model if it is one of Anthropic's. `inherit` and other makers' names give nothing."""
    name = persona_model.strip().lower()
    return name if name in FAMILIES or (name.startswith("claude-") and name.isprintable()) else ""


def take_event(event: Json, arrival: Arrival) -> None:
    match event:
        case {"type": "message_start", "message": {"usage": dict(usage)}}:
            arrival.text = ""
            arrival.input_tokens += sum(usage.get(kind) or 0 for kind in _INPUT)
        case {"type": "content_block_start", "content_block": {"type": "tool_use"}}:
            arrival.text = ""
        case {"type": "content_block_delta", "delta": {"text": str(piece)} | {"partial_json": str(piece)}}:
            arrival.text += piece
        case {"type": "message_delta", "delta": {"stop_reason": str(reason)}}:
            arrival.output_tokens += (event.get("usage") or {}).get("output_tokens") or 0
            if reason == "refusal":
                raise failures.refusal()
            if reason in ("max_tokens", "model_context_window_exceeded"):
                raise failures.too_long()
            arrival.finished = True
