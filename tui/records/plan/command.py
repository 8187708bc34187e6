"""Finding the one command that a Markdown plan is verified with."""

import re

from tui.records.plan.outline import Code, Outline, unbulleted

_VERIFY = (
    r"(?:how to )?(?:verif(?:y|ication)|validat(?:e|ion))\b(?: command)?|how to check"
    r"|(?:確かめ方|検証|動作確認|確認(?=方法|手順|コマンド|$))(?:方法|手順|コマンド)?"
)
_TESTS = r"(?:how to )?test(?:s|ing)?\b(?: command)?|テスト(?:方法|手順|コマンド)?"
_FINISHED = re.compile(
    r"definition of done|acceptance|完了の?(?:定義|条件|基準)|受け?入れ?(?:条件|基準)", re.IGNORECASE
)
_FIELD = re.compile(rf"\**(?:{_VERIFY}|{_TESTS})\**\s*[:：]\**(.+)", re.IGNORECASE)
_LABEL = re.compile(r"[^:：`]{0,30}(?:command|run|コマンド|実行)\**\s*[:：]\**\s*|run\s+(?=`)", re.IGNORECASE)
_PROGRAM = re.compile(
    r"(?:[A-Z_]+=\S*\s+)*(?:\./\S+|(?:[\w./-]+\.sh|make|just|npm|npx|pnpm|yarn|bunx?|deno|node|cargo|go|python[\d.]*|pytest|tox"
    r"|nox|uvx?|poetry|hatch|ruff|mypy|mvn|gradle|dotnet|swift|mix|bundle|rake|rspec|composer|php|ctest|cmake"
    r"|bazel|docker|flutter|dart|bash|sh|cd|test|true|false)(?:\s|$))"
)
_WORD_WITH_ARGUMENTS = re.compile(r"[a-z][\w/.-]*\s+[\w\"'./-]")
_NEAR_THE_TOP = 4
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "shell-session")


def verify_command(document: Outline) -> str:
    blocks = {code.line: code for code in document.code}
    for name in (_VERIFY, _TESTS):
        for section in document.sections(re.compile(name, re.IGNORECASE)):
            if command := _in_section(document, section, blocks):
                return command
    for line in (*document.front_matter, *document.prose):
        # An indented field belongs to one item, not to the plan.
        field = None if line[:1].isspace() else _FIELD.fullmatch(unbulleted(line))
        if field and (command := _in_prose(field[1].strip())):
            return command
    return next(filter(None, (_in_section(document, each, blocks, 0) for each in document.sections(_FINISHED))), "")


def _in_section(document: Outline, section: range, blocks: dict[int, Code], top: int = _NEAR_THE_TOP) -> str:
    """Far down a section are mostly steps to try by hand, so there only a known build or test program counts."""
    filled = (number for number in section if number in blocks or document.prose[number].strip())
    for place, number in enumerate(filled):
        command = _in_block(blocks[number]) if number in blocks else _in_prose(document.prose[number])
        if command and (place < top or _PROGRAM.match(command)):
            return command
    return ""


def _in_block(code: Code) -> str:
    if code.language not in _SHELLS:
        return ""
    lines = code.text.strip().split("\n")
    typed = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)", code.text.strip())
    return "\n".join(typed or [line for line in lines if line.strip() and not line.startswith("#")])


def _in_prose(line: str) -> str:
    """Backticks also hold file names and identifiers, so a span must stand alone, be labelled, or name a program."""
    text = unbulleted(line)
    label = _LABEL.match(text)
    text = text[label.end() :] if label else text
    for span in re.finditer(r"(?<!`)(`++)([^`]++)\1", text):
        command = span[2].strip().removeprefix("$ ")
        leads = span.start() == 0 and (label or span[0] == text.rstrip(".。") or _WORD_WITH_ARGUMENTS.match(command))
        if leads or _PROGRAM.match(command):
            return command
    bare = text.removeprefix("$ ")
    is_sentence = bare.endswith((".", "。")) and not bare.endswith((" .", "/..."))
    return bare if "`" not in bare and bare.isascii() and _PROGRAM.match(bare) and not is_sentence else ""
