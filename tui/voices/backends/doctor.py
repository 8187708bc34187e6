"""`doctor`'s test of the chosen back end: one small request, which holds none of the user's text."""

import asyncio

from tui.base.findings import Finding
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.words import tr
from tui.voices.backends import Backend, Prompt, available_backends, failures, open_backend

AMPLE_TOKENS = 16384
"""Holds the longest prompt."""
FEWEST_TOKENS = 3072
"""Below this, our instructions alone leave no room for the conversation."""
TEST_PROMPT = Prompt(
    "This is a connection test. Answer in JSON.",
    'Set "status" to "ok".',
    {
        "type": "object",
        "properties": {"status": {"type": "string", "enum": ["ok"]}},
        "required": ["status"],
        "additionalProperties": False,
    },
)


def findings(settings: Settings) -> list[Finding]:
    subject, name = tr("model", "モデル"), settings.model.backend
    if name == "builtin":
        detail = tr("the built-in voice; nothing leaves this machine", "内蔵の話し手を使います。外部には何も送りません")
        if others := " / ".join(available_backends(settings.model)):
            remedy = tr(
                f"to talk with a model, set `backend` under [model] to {others}",
                f"モデルと話すには、[model] の `backend` を {others} にしてください",
            )
            return [Finding("note", subject, detail, remedy)]
        return [Finding("ok", subject, detail)]
    backend = open_backend(settings.model, "")
    try:
        tokens, room = asyncio.run(_test(backend))
    except Problem as problem:
        return [Finding("fault", subject, str(problem))]
    detail = tr(
        f"{name} answered a test request; text goes to {backend.destination}",
        f"{name} がテストに応答しました。送信先: {backend.destination}",
    )
    return [Finding("ok", subject, detail), *([_context(tokens, room)] if tokens and room else [])]


def _context(tokens: int, room: int) -> Finding:
    subject, size = tr("context", "コンテキスト長"), tr(f"{tokens:,} tokens", f"{tokens:,} トークン")
    if tokens >= AMPLE_TOKENS:
        return Finding("ok", subject, size)
    return Finding(
        "fault" if tokens < FEWEST_TOKENS else "note",
        subject,
        tr(
            f"{size}, so prompts are held to about {room / 1000:.0f} KB, with less of the persona and the history",
            f"{size}のため、ペルソナや履歴を減らしてプロンプトを約 {room / 1000:.0f} KB に抑えます",
        ),
        tr(
            f"raise it to {AMPLE_TOKENS} (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: -c; LM Studio: Context Length)",
            f"{AMPLE_TOKENS} に増やしてください"
            " (Ollama は OLLAMA_CONTEXT_LENGTH、llama.cpp は -c、LM Studio は Context Length)",
        ),
    )


async def _test(backend: Backend) -> tuple[int | None, int | None]:
    try:
        if await backend.ask(TEST_PROMPT, lambda _: None, lambda _: None) != {"status": "ok"}:
            raise Problem(f"{backend.label}: {failures.unreadable()}")
        return await backend.context_tokens(), await backend.prompt_room()
    finally:
        await backend.rest()
