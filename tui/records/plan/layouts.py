"""Which files are plans, by their names within the working tree."""

import re
from typing import Literal

Kind = Literal["usual", "plan", "likely", "list", "task"]
"""A `usual` or `plan` file is one even with no checklist; a `likely` one, or a `list` such as TODO.md, needs one.

`task` is one file of a folder that is a plan.
"""

VENDORED = (
    *("node_modules", "bower_components", "vendor", "vendored", "third_party", "third-party", "site-packages"),
    *("venv", ".venv", ".tox", "Pods", "__pycache__", ".git"),
)
_NOT_PLANS = re.compile(
    r"[._]?(?:archived?|archives|completed?|done|finished|old|deprecated|obsolete|backups?|templates?|examples?|samples?"
    r"|fixtures?|_fixtures__|testdata|commands|prompts|skills|rules|workflows|vscode|アーカイブ|完了|テンプレート)"
)
_PLAN_FOLDER = r"\.?(?:exec[_-]?)?plans?|計画"
_OF_FEATURES = re.compile(rf"specs?|changes|tracks|phases|features|{_PLAN_FOLDER}")
_TASK_FOLDER = re.compile(r"\.?(?:tasks|todos?|tickets)|タスク")
_HOME = re.compile(
    r"docs?|scripts|ralph|openspec|superpowers|conductor|backlog|\.?planning|active"
    r"|\.(?:agents?|claude|cursor|kiro|specify|taskmaster|harness|ralph)"
    rf"|{_OF_FEATURES.pattern}|{_TASK_FOLDER.pattern}"
)
_USUAL = ("plan.md", "plans.md", "feature_list.json", "feature-list.json")
_JSON = re.compile(r"(?:features?(?:[_-]list)?|prd|tasks|todos?|plan)\.json")
_WORDS = r"(?:exec[_-]?)?plans?|tasks|task(?:[_-]?list|(?=\.md))|todos?|roadmap|backlog"
_NAMED = re.compile(rf"(?<![a-z])(?:{_WORDS})(?![a-z])|計画|タスク|作業リスト|やること|ロードマップ")
_LIST = re.compile(r"todo|roadmap|backlog|やること|ロードマップ")
_NOT_A_PLAN = re.compile(
    r"(?:readme|index|agents|claude)\.|_?template|\D*(?<![a-z])(?:template|example|sample)\.|.*\.(?:prompt|agent)\.md"
    r"|.*(?<![a-z])(?:archived?|old|bak)\.md|(?:\w+[_.-])?(?:done|completed)(?:[_.-]tasks)?\.md"
)
_GENERIC = frozenset(("feat", "feature", "fix", "main", "master", "develop", "md", "json", "implementation", "list"))
_NOTES = re.compile(r"(?:claude-)?progress\.(?:md|txt)", re.IGNORECASE)


def kind_of(name: str) -> Kind | None:
    *folders, file = name.lower().split("/")
    if (
        not file.endswith((".md", ".json"))
        or _NOT_A_PLAN.match(file)
        or any(map(is_skipped, folders))
        or is_notes(file)
    ):
        return None
    if file in _USUAL:
        return "usual" if folders in ([], ["docs"], [".agent"], [".agents"]) else "likely" if "json" in file else "plan"
    if file.endswith(".json"):
        return "likely" if _JSON.fullmatch(file) else None
    if re.search(r"(?:exec|implementation|task)[_-]?plan", file) or any(
        re.fullmatch(_PLAN_FOLDER, folder) for folder in folders[-2:]
    ):
        return "plan"
    if folders and _TASK_FOLDER.fullmatch(folders[-1]) and not _NAMED.match(file):
        return "task"
    return None if not _NAMED.search(file) else "list" if _LIST.search(file) else "likely"


def usual_order(name: str) -> int:
    """0 for PLAN.md at the top, and more for each step away from that."""
    kind, file = kind_of(name), name.lower().rpartition("/")[2]
    if kind == "usual":
        return name.count("/") * len(_USUAL) + _USUAL.index(file)
    return 100 + name.count("/") if kind == "list" else 50


def is_notes(file: str) -> bool:
    return bool(_NOTES.fullmatch(file.rpartition("/")[2]))


def is_skipped(folder: str) -> bool:
    return folder in VENDORED or folder == "pods" or bool(_NOT_PLANS.fullmatch(folder.lower()))


def is_home(folder: str) -> bool:
    """Whether tools or people keep plans in it, or in a folder below it."""
    parent, own = ["", *folder.lower().split("/")][-2:]
    return bool(_HOME.fullmatch(own) or _OF_FEATURES.fullmatch(parent))


def covered_by(name: str) -> str:
    """The folder whose work a plan is about: `apps/web` for `apps/web/docs/PLAN.md`, and nothing for the top."""
    folders = name.split("/")[:-1]
    return "/".join(folders[: next((n for n, each in enumerate(folders) if _HOME.fullmatch(each.lower())), None)])


def subject_of(name: str) -> frozenset[str]:
    """The words that set a plan or a branch apart: `001` and `form` for `specs/001-form/tasks.md`."""
    for part in reversed(name.lower().split("/")):
        words = re.findall(r"[^\W_]+", _NAMED.sub("", re.sub(r"\d{4}-?\d\d-?\d\d|^task_", "", part)))
        if own := frozenset(word for word in words if word not in _GENERIC and not _HOME.fullmatch(word)):
            return own if not _HOME.fullmatch(part) else frozenset()
    return frozenset()
