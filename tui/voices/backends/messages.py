"""Anthropic's stream events and model names, which the API and the `claude` command share."""

from tui.voices.backends import failures
from tui.voices.backends.backend import Arrival, Json

FAMILIES = ("opus", "sonnet", "haiku", "fable")
_NATURAL_ENDS = ("end_turn", "stop_sequence", "tool_use")
_BAD_ENDS = {
    "refusal": failures.refusal,
    "max_tokens": failures.too_long,
    "model_context_window_exceeded": failures.too_long,
    "schema_enforcement_failed": failures.unreadable,
}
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
        case {"type": "content_block_start", "content_block": {"type": "thinking" | "redacted_thinking"}}:
            arrival.thinking = True
        case {"type": "content_block_stop"}:
            arrival.thinking = False
        case {"type": "content_block_delta", "delta": {"text": str(piece)} | {"partial_json": str(piece)}}:
            arrival.text += piece
        case {"type": "message_delta", "delta": {"stop_reason": str(reason)}}:
            arrival.output_tokens += (event.get("usage") or {}).get("output_tokens") or 0
            if reason not in _NATURAL_ENDS:
                raise _BAD_ENDS[reason]() if reason in _BAD_ENDS else failures.stopped_early(reason)
            arrival.finished = True
