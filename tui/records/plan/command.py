"""The command that a Markdown plan is verified with: the one that it gives outright, or else its checks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tui.records.plan.checks import Role, is_known, role_of
from tui.records.plan.outline import Code, Outline, unbulleted
from tui.records.plan.shell import Pipeline, Statement, commands_in, parse_script

AS_IT_IS = "sh verify"
"""The language of a fence that is the verify command, whatever it holds."""

_OWN = (
    r"how to (?:verify|validate|check)|(?:verify|verification|validation|test) command|verify"
    r"|確かめ方|(?:検証|確認)(?:コマンド)?"
)
_VERIFY = (
    r"how to (?:verify|validate|check)|(?:\w+ )?(?:verif(?:y|ication)|validat(?:e|ion)|quality gates?|checks)\b"
    r"|確かめ方|検証|動作確認|確認(?=方法|手順|コマンド|$)"
)
_TESTS = r"(?:how to |running )?test(?:s|ing)?\b|テスト"
_FINISHED = (
    r"definition of done|done when|acceptance|success criteria|完了の?(?:定義|条件|基準)|受け?入れ?(?:条件|基準)"
)
_OWN_TITLE = re.compile(rf"(?:{_OWN})(?:\W*$|\s*[(（:])", re.IGNORECASE)
_FIELD = re.compile(
    rf"\**((?:{_VERIFY}|{_TESTS}|{_FINISHED})(?: commands?|方法|手順|コマンド)?)\**\s*[:：]\**(.+)", re.IGNORECASE
)
_LABEL = re.compile(r"[^:：`]{0,30}(?:command|run|コマンド|実行)\**\s*[:：]\**\s*|run\s+(?=`)", re.IGNORECASE)
_SPAN = re.compile(r"(?<!`)(`++)([^`]++)\1")
_ONLY_A_REMARK = re.compile(r"[\s*.。]*+(?:$|[(（#—–]|- |を実行)")
_FORBIDS = re.compile(r"\b(?:do not|don't|never|no need to) (?:run|use)\b|(?:実行|使用)しない", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"<[\w /.-]++>|\s\.\.\.|…|\[[a-z -]++\](?!\S)|path/to/")
_PROGRAM = re.compile(
    r"""\w+=.*|[.:\[]|["$~].*|\.?\.?/\S*[^/]|[\w./-]+\.sh|[a-z_][\w/+-]*(?<!/)(?:\.\d+)?|\S*bin/\S+""", re.S
)
_PROSE_WORD = re.compile(r" (?:the|an?(?= )|and|that|is|are|to|with|for|in|should|must|sure|pass(?:es)?|works?)\b|[,(]")
_MOVES = re.compile(r"(?m)(?:^|&& )(?:cd|pushd) ")
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "shell-session")
_LONGEST = 20_000


class _Piece(NamedTuple):
    text: str
    stands_alone: bool
    """A block, or a line that is only this. Otherwise it is part of a sentence."""


def verify_command(document: Outline) -> str:
    if marked := next((code for code in document.code if code.language == AS_IT_IS), None):
        return marked.text.strip()
    blocks = {code.line: code for code in document.code}

    def pieces_in(section: range) -> list[_Piece]:
        found = (_in_block(blocks[n]) if n in blocks else _in_prose(document.prose[n]) for n in section)
        return [piece for pieces in found for piece in pieces]

    def checks_under(name: str) -> str:
        sections = document.sections(re.compile(name, re.IGNORECASE))
        return _checks(piece for section in sections for piece in pieces_in(section))

    # An indented field belongs to one item, not to the plan.
    lines = (line for line in (*document.front_matter, *document.prose) if not line[:1].isspace())
    fields = [field for line in lines if (field := _FIELD.fullmatch(unbulleted(line)))]
    own_fields = [list(_in_prose(field[2])) for field in fields if _OWN_TITLE.match(field[1])]
    # A single step's `### Verify` gives way to the plan's `## Verification`.
    highest = set(document.sections(re.compile(f"{_OWN}|{_VERIFY}", re.IGNORECASE)))
    return (
        _outright([pieces_in(section) for section in document.sections(_OWN_TITLE) if section in highest])
        or checks_under(_VERIFY)
        or _outright(own_fields)
        or checks_under(_TESTS)
        or _checks(piece for field in fields for piece in _in_prose(field[2]))
        or checks_under(_FINISHED)
    )


def _in_block(code: Code) -> Iterator[_Piece]:
    if code.language in _SHELLS and len(code.text) < _LONGEST:
        typed = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)", code.text.strip())
        yield _Piece("\n".join(typed) or code.text.strip(), True)


def _in_prose(line: str) -> Iterator[_Piece]:
    if len(line) > _LONGEST or _FORBIDS.search(line):
        return
    text = re.sub(r"^\[.\] ", "", unbulleted(line))
    label = _LABEL.match(text)
    text = text[label.end() :] if label else text
    for span in _SPAN.finditer(text):
        command, leads = span[2].strip().removeprefix("$ "), not text[: span.start()].strip("* ")
        stands_alone = leads and bool(label or _ONLY_A_REMARK.match(text, span.end()))
        if leads or " " in command:  # One word in the middle of a sentence is a name.
            yield _Piece(command, stands_alone)
    bare = text.removeprefix("$ ").strip('"')
    is_sentence = _PROSE_WORD.search(bare) or (bare.endswith(".") and not bare.endswith((" .", "/...")))
    if "`" not in bare and bare.isascii() and not is_sentence and is_known(bare.partition(" ")[0]):
        yield _Piece(bare, True)


def _outright(places: list[list[_Piece]]) -> str:
    """The one command in the one place of that name. Of several lines, those that serve, set up or clean up go."""
    pieces = [piece for piece in places[0] if piece.stands_alone] if len(places) == 1 else []
    scripts = [(text, found) for text, _ in pieces if (found := parse_script(text)) and _is_script(found)]
    if len(scripts) != 1:
        return ""
    text, statements = scripts[0]
    lines = dict(enumerate(text.split("\n")))
    for statement in statements:
        first, last = (text.count("\n", 0, place) for place in (statement.start, statement.pipelines[-1].end))
        roles = {_role(pipeline) for pipeline in statement.pipelines} - {"context"}
        is_alone = lines.get(first, "").partition(" #")[0].strip() == _text(text, statement)
        if statement.pipelines[-1].joint != "&" and ("server" in roles or (roles == {"chore"} and is_alone)):
            checks = _checks_in("\n".join(lines.pop(number, "") for number in range(first, last + 1)))
            lines |= {first: checks} if checks else {}
    # In a here-document, blank lines and comments are data.
    kept = "\n".join(line for _, line in sorted(lines.items()) if "<<" in text or line.strip()[:1] not in ("", "#"))
    roles = {role_of(command.words) for command in commands_in(parse_script(kept) or []) if command.words}
    return "" if roles and roles <= {"context", "chore", "server"} else kept


def _text(script: str, statement: Statement) -> str:
    return script[statement.start : statement.pipelines[-1].end]


def _is_script(statements: list[Statement]) -> bool:
    """A file name, a folder tree and a sentence can all be parsed as one."""
    commands = (command for statement in statements for each in statement.pipelines for command in each.commands)
    return all(_PROGRAM.fullmatch(command.words[0]) for command in commands if command.words)


def _role(pipeline: Pipeline) -> Role:
    first = pipeline.commands[0]
    if first.words:
        return role_of(first.words)
    inner = (command for block in first.blocks for command in commands_in(block.statements))
    return "check" if {role_of(command.words) for command in inner} - {"context"} == {"check"} else "other"


def _checks(pieces: Iterable[_Piece]) -> str:
    """Each piece starts at the top of the tree, so one that changes folder gets a subshell unless it is the last."""
    found = list(dict.fromkeys(filter(None, (_checks_in(text) for text in dict.fromkeys(p.text for p in pieces)))))
    return "\n".join([*(f"({text})" if _MOVES.search(text) else text for text in found[:-1]), *found[-1:]])


def _checks_in(text: str) -> str:
    whole = parse_script(text)
    scripts = [(text, whole)] if whole is not None else [(line, parse_script(line) or []) for line in text.split("\n")]
    lines, needed = list[str](), 0
    for script, statement in ((script, each) for script, statements in scripts for each in statements):
        kept, has_check = [], False
        for pipeline in statement.pipelines:
            command, role = re.sub(r"\s*\\\n\s*", " ", script[pipeline.start : pipeline.end]), _role(pipeline)
            if role in ("check", "context") and not (pipeline.negated or _PLACEHOLDER.search(command)):
                kept.append(command)
                has_check |= role == "check"
            if pipeline.joint == "||":
                break
        # A `cd` in front of a server was for the server.
        if statement.pipelines[-1].joint != "&" and (has_check or len(kept) == len(statement.pipelines)):
            lines.append(" && ".join(kept))
            needed = len(lines) if has_check else needed
    lines = lines[:needed]
    # Lines of `cd api && pytest` and `cd web && npm test` are each meant to start at the top.
    if len(moves := list(filter(_MOVES.match, lines))) > 1 and all(re.match(r"cd [^.]\S* && ", line) for line in moves):
        lines = [f"({line})" if line in moves else line for line in lines]
    return "\n".join(lines)
