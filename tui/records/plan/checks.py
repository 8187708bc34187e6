"""What a shell command is for: a check, a server, set-up or clean-up."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import Literal

Role = Literal["check", "server", "chore", "context", "other"]
"""`context`, such as `cd`, is what a check after it needs. A `chore` sets up or cleans up."""


def _roles(**names: str) -> dict[str, Role]:
    roles: tuple[Role, ...] = ("check", "server", "chore", "context", "other")
    return {name: role for role in roles for name in names.get(role, "").split()}


_PROGRAMS = _roles(
    check="pytest py.test unittest doctest compileall py_compile tox nox mypy pyright basedpyright flake8 pylint"
    " lint-imports jest vitest mocha ava tsc vue-tsc svelte-check eslint oxlint stylelint markdownlint rspec"
    " rubocop phpunit pest phpstan psalm golangci-lint staticcheck ctest ninja shellcheck bats actionlint"
    " yamllint hadolint swiftlint ktlint busted luacheck",
    server="uvicorn gunicorn http.server nodemon streamlit jupyter serve http-server watch",
    chore="rm rmdir mkdir kill pkill killall apt apt-get brew pip pip3 venv virtualenv open xdg-open",
    context="cd pushd popd export unset source . set",
)
# Programs whose first known word says what they do.
_RUNNERS = frozenset(
    [
        "npm",
        "pnpm",
        "yarn",
        "bun",
        "deno",
        "make",
        "just",
        "task",
        "mise",
        "turbo",
        "nx",
        "lerna",
        "cargo",
        "go",
        "mvn",
        "mvnw",
        "gradle",
        "gradlew",
        "sbt",
        "dotnet",
        "swift",
        "xcodebuild",
        "mix",
        "rake",
        "rails",
        "bundle",
        "composer",
        "cmake",
        "meson",
        "bazel",
        "zig",
        "cabal",
        "stack",
        "dune",
        "lake",
        "flutter",
        "dart",
        "ruff",
        "biome",
        "playwright",
        "cypress",
        "vite",
        "next",
        "astro",
        "ng",
        "mkdocs",
        "hugo",
        "forge",
        "hardhat",
        "terraform",
        "helm",
        "uv",
        "poetry",
        "hatch",
        "pdm",
        "pixi",
        "docker",
        "docker-compose",
        "flask",
        "manage.py",
        "artisan",
        "pre-commit",
    ]
)
_VERBS = _roles(
    check="test tests check checks lint build verify validate typecheck type types compile vet clippy nextest analyze"
    " e2e smoke spec coverage ci all package",
    server="dev start serve server runserver preview watch up open storybook ui",
    chore="install i add remove uninstall sync init setup clean deploy publish release push migrate seed reset down"
    " stop update upgrade fix format fmt generate",
)
_NOT_A_VERB_AFTER = frozenset(
    ["--filter", "-F", "-C", "--prefix", "-w", "--workspace", "workspace", "--dir", "--cwd", "-p", "-f", "--project"]
)
_WRAPPER = re.compile(
    r"(?:\w+=\S*+ |(?:npx|bunx|uvx|env|sudo|xvfb-run|timeout \d\S*+|(?:uv|poetry|pipenv|pdm) run|\w++ (?:exec|dlx))"
    r"(?: --(?:with|extra|group|project|directory|python|package) \S++| -\S++)* |(?:\S*/)?python[\d.]*+ -m )*"
)
_INTERPRETER = re.compile(r"(?:ba|z)?sh|python[\d.]*|node|tsx|ruby|php|pwsh")
_SCRIPT = re.compile(r"\S+\.sh|(?:\./|bin/|scripts?/)[\w/-]+|\./\S+\.py")
_GIT_CHORES = ("clone", "checkout", "switch", "pull", "push", "add", "commit", "stash", "reset", "clean", "restore")


def role_of(given: Sequence[str]) -> Role:
    """For the words of one simple command."""
    words = _WRAPPER.sub("", " ".join(re.sub(r"\s", "_", word) for word in given) + " ", count=1).split()
    if not words:
        return "context" if given else "other"
    program, options = _name(words[0]), {word.partition("=")[0] for word in words if word.startswith("-")}
    if options & {"--watch", "--ui"}:
        return "server"
    if options & {"--fix", "--write", "--update-snapshots", "--updateSnapshot", "--version", "--help"}:
        return "other"
    if program in _PROGRAMS:
        return _PROGRAMS[program]
    if options & ({"--exit-code-from"} if program.startswith("docker") else {"--check", "--test", "--build"}):
        return "check"
    if program in _RUNNERS:
        return _of_runner(program, words[1:])
    if program == "git":
        return "chore" if words[1:2] and words[1] in _GIT_CHORES else "other"
    if _INTERPRETER.fullmatch(program) and not options & {"-c", "-e"}:
        words = list(dropwhile(lambda word: word.startswith("-"), words[1:]))
    elif not _SCRIPT.fullmatch(words[0]):
        return "other"
    if words and _name(words[0]) in _RUNNERS:
        return _of_runner(_name(words[0]), words[1:])
    return (
        next(filter(None, map(_of_verb, [*filter(str.isalpha, words[1:2]), *reversed(words[0].split("/"))])), "other")
        if words
        else "other"
    )


def is_known(word: str) -> bool:
    """Whether it is plainly a program, even with no backticks around it."""
    is_listed = word in _RUNNERS or word in ("uvx", "npx", "bunx", "cd") or _PROGRAMS.get(word) == "check"
    return is_listed or bool(_INTERPRETER.fullmatch(word) or _SCRIPT.fullmatch(word))


def _name(word: str) -> str:
    return word.rpartition("/")[2].partition("@")[0]


def _of_runner(program: str, arguments: list[str]) -> Role:
    pairs = zip(["", *arguments], arguments, strict=False)
    verbs = [word for before, word in pairs if before not in _NOT_A_VERB_AFTER and not re.search(r"^-|[/=]", word)]
    if (program, *verbs[:1]) in (("make",), ("pre-commit", "run"), ("cypress", "run")):
        return "check"
    if (program, *verbs[:1]) in (("vite",), ("flask", "run")):
        return "server"
    if (program, *verbs[:1]) == ("npm", "ci") or {"-d", "--detach"}.intersection(arguments):
        return "chore"
    if verbs[:1] == ["run"] and program in ("cargo", "go", "dotnet", "swift", "flutter", "docker"):
        return "other"
    roles = [role for verb in verbs if (role := _of_verb(verb))]
    # `clean build` is how a build is spelled.
    return roles[1] if verbs[:1] == ["clean"] and roles[1:] else next(iter(roles), "other")


def _of_verb(word: str) -> Role | None:
    """`test:unit`, `run_tests.sh` or `assembleDebug`: the first known part, unless another takes it back."""
    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z\d]+", word)]
    if _PROGRAMS.get(word) == "check" or "check" in parts:
        return "check"
    overruling = [part for part in parts if part in ("watch", "ui", "fix", "update", "setup", "deploy", "clean")]
    return next(
        filter(None, map(_VERBS.get, (*overruling, *(part for part in parts if part != "all" or not parts[1:])))), None
    )
