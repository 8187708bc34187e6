"""The structure of a bash script: its lists, pipes and blocks, with their places in the text. Nothing is expanded."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple


class Block(NamedTuple):
    kind: Literal["body", "condition", "substitution"]
    statements: list["Statement"]


class Command(NamedTuple):
    words: list[str]
    """With their quotes, and without redirections. A compound command has none."""
    blocks: list[Block]


class Pipeline(NamedTuple):
    start: int
    end: int
    commands: list[Command]
    negated: bool
    joint: str
    """What follows it: `&&`, `||`, `&` or nothing."""


class Statement(NamedTuple):
    start: int
    pipelines: list[Pipeline]


_BLANK = re.compile(r"(?:[ \t]++|\\\n)*(?:#[^\n]*+)?")
_ENDS_WORD = r"(?=[ \t\n;&|<>()]|\Z)"
_KEYWORD = re.compile(rf"(?:if|while|until|for|select|case|function|\[\[|\{{){_ENDS_WORD}|\(\(?")
_CLOSER = re.compile(rf"(?:then|elif|else|fi|do|done|esac|\}}){_ENDS_WORD}|\)|;;&?|;&|\Z")
_PREFIX = re.compile(rf"(?:!|time(?: +-p)?){_ENDS_WORD}")
_REDIRECTION = re.compile(r"\d*+(?:<<<|<<-?|&>>?|[<>]&|>[>|]|<>|[<>](?!\())")
_PIPE = re.compile(r"\|(?!\|)&?")
_JOINT = re.compile(r"&&|\|\||&|;(?![;&])")
_PARENTHESES = re.compile(r"\([ \t]*+\)")
_QUOTED = re.compile(r"'[^']*+'|\$'(?:[^'\\]++|\\.)*'", re.DOTALL)
_PIECE = re.compile(r"""\\.|\$\(\(?|\$\{|[<>]\(|[^ \t\n;&|<>(){}'"\\$`]++|.""", re.DOTALL)


def parse_script(text: str) -> list[Statement] | None:
    """None for text that is not a script."""
    reader = _Reader(text, 0, len(text))
    try:
        return reader.until("")
    except (SyntaxError, RecursionError):
        return None


def commands_in(statements: list[Statement]) -> Iterator[Command]:
    """At any depth."""
    for command in (c for statement in statements for pipeline in statement.pipelines for c in pipeline.commands):
        yield command
        for block in command.blocks:
            yield from commands_in(block.statements)


class _Reader:
    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._at, self._end = text, start, end
        self._last = start  # The end of the last thing read, before any blank or comment.
        self._here_documents: list[tuple[str, bool]] = []

    def until(self, closer: str) -> list[Statement]:
        statements, found = self._statements()
        if found != closer:
            raise SyntaxError
        return statements

    def _peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        blank = _BLANK.match(self._text, self._at, self._end)
        self._at = blank.end() if blank else self._at
        return pattern.match(self._text, self._at, self._end)

    def _take(self, pattern: re.Pattern[str] | str) -> str:
        if match := self._peek(re.compile(pattern)):
            self._at = self._last = match.end()
        return match[0] if match else ""

    def _skip_lines(self) -> None:
        while self._take("\n"):
            for word, tabs in self._here_documents:
                ending = re.compile(("^\t*" if tabs else "^") + re.escape(word) + "$\n?", re.MULTILINE)
                found = ending.search(self._text, self._at, self._end)
                self._at = found.end() if found else self._end
            self._here_documents = []

    def _statements(self) -> tuple[list[Statement], str]:
        """Up to the word that closes them, which is returned too."""
        statements = []
        self._skip_lines()
        while not self._peek(_CLOSER):
            statements.append(Statement(self._at, [self._pipeline()]))
            while statements[-1].pipelines[-1].joint in ("&&", "||"):
                self._skip_lines()
                statements[-1].pipelines.append(self._pipeline())
            self._skip_lines()
        return statements, self._take(_CLOSER)

    def _pipeline(self) -> Pipeline:
        negated = False
        while prefix := self._take(_PREFIX):
            negated ^= prefix == "!"
        start, commands = self._at, [self._command()]
        while self._take(_PIPE):
            self._skip_lines()
            commands.append(self._command())
        return Pipeline(start, self._last, commands, negated, self._take(_JOINT).strip(";"))

    def _command(self) -> Command:
        words, blocks, start = list[str](), list[Block](), self._at
        if keyword := self._take(_KEYWORD):
            self._compound(keyword, blocks)
        while True:
            if redirection := self._take(_REDIRECTION).lstrip("0123456789"):
                if not (target := self._word(blocks)):
                    raise SyntaxError
                if redirection in ("<<", "<<-"):
                    self._here_documents.append((re.sub(r"""['"\\]""", "", target), redirection == "<<-"))
            elif len(words) == 1 and self._take(_PARENTHESES):
                self._skip_lines()
                return Command([], self._command().blocks)
            elif not keyword and (word := self._word(blocks)):
                words.append(word)
            elif self._last > start:
                return Command(words, blocks)
            else:
                raise SyntaxError

    def _compound(self, keyword: str, blocks: list[Block]) -> None:
        match keyword:
            case "(" | "{":
                blocks.append(Block("body", self.until(")" if keyword == "(" else "}")))
            case "((":
                self._enclosed("))", blocks)
            case "[[":
                while self._word(blocks) != "]]":
                    if not self._take(r"[\n;&|<>()]++") and self._at == self._end:
                        raise SyntaxError
            case "if":
                closer = "elif"
                while closer == "elif":
                    blocks.append(Block("condition", self.until("then")))
                    body, closer = self._statements()
                    blocks.append(Block("body", body))
                if closer != "fi":
                    blocks.append(Block("body", self.until("fi")))
            case "while" | "until":
                blocks += [Block("condition", self.until("do")), Block("body", self.until("done"))]
            case "for" | "select":
                if self._take(r"\(\("):
                    self._enclosed("))", blocks)
                while not self._peek(_CLOSER) and self._word(blocks):
                    pass
                self._take(";")
                self.until("do")
                blocks.append(Block("body", self.until("done")))
            case "case":
                self._case(blocks)
            case "function":
                self._word(blocks)
                self._take(_PARENTHESES)
                self._skip_lines()
                blocks += self._command().blocks

    def _case(self, blocks: list[Block]) -> None:
        self._word(blocks)
        self._skip_lines()
        closer = self._word(blocks)
        while closer != "esac":
            self._skip_lines()
            if self._take(f"esac{_ENDS_WORD}"):
                return
            while self._take("[(|]") or self._word(blocks):
                pass
            if not self._take(r"\)"):
                raise SyntaxError
            body, closer = self._statements()
            blocks.append(Block("body", body))

    def _word(self, blocks: list[Block]) -> str:
        self._peek(_PIECE)
        start = self._at
        while piece := _PIECE.match(self._text, self._at, self._end):
            # An array, or a pattern such as `@(a|b)`.
            if piece[0] == "(" and self._at > start and self._text[self._at - 1] in "=?*+@!":
                self._at += 1
                self._enclosed(")", blocks)
            elif len(piece[0]) == 1 and piece[0] in " \t\n;&|<>()":
                break
            else:
                self._piece(blocks)
        self._last = self._at if self._at > start else self._last
        return self._text[start : self._at]

    def _enclosed(self, closer: str, blocks: list[Block]) -> None:
        while not self._text.startswith(closer, self._at, self._end):
            if self._piece(blocks, in_quotes=closer == '"') == "(" and closer[0] == ")":
                self._enclosed(")", blocks)
        self._at = self._last = self._at + len(closer)

    def _piece(self, blocks: list[Block], *, in_quotes: bool = False) -> str:
        quoted = None if in_quotes else _QUOTED.match(self._text, self._at, self._end)
        piece = quoted or _PIECE.match(self._text, self._at, self._end)
        if not piece or (piece[0] == "'" and not in_quotes):
            raise SyntaxError
        self._at = piece.end()
        if piece[0] == "$(" or (piece[0] in ("<(", ">(") and not in_quotes):
            blocks.append(Block("substitution", self.until(")")))
        elif closer := {'"': '"', "${": "}", "$((": "))"}.get(piece[0]):
            self._enclosed(closer, blocks)
        elif piece[0] == "`":
            inside = re.compile(r"(?:[^`\\]++|\\.)*(?=`)", re.DOTALL).match(self._text, self._at, self._end)
            if not inside:
                raise SyntaxError
            if not re.search(r"""\\[$`"\\]""", inside[0]):  # With these escapes, bash reads another text than this.
                blocks.append(Block("substitution", _Reader(self._text, *inside.span()).until("")))
            self._at = inside.end() + 1
        return piece[0]
