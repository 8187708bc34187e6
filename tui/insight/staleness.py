"""Where a plan and the evidence have parted."""

import math
import os
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.base.git import commits, git
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.project import Project
from tui.base.words import count, span, tr
from tui.records.plan import Plan, VerifyResult
from tui.records.plan.features import was_rewritten
from tui.records.plan.layouts import is_notes
from tui.records.plan.results import is_doubtful, verified_items
from tui.records.plan.sightings import Sighting, former_names, sight
from tui.records.plan.versions import in_tree, is_mid_operation, texts_at
from tui.records.sessions.evidence import LedgerDays

_MOST_COMMITS = 1000
_TIMEOUT = 1.0


def staleness(project: Project, plan: Plan, result: VerifyResult | None, evidence: LedgerDays) -> tuple[list[str], str]:
    """One sentence for each sign, and a caveat if git could not be asked."""
    sighting = sight(project.tree, plan)
    changed, newer, rewritten, caveat = sighting.changed, 0, False, ""
    try:
        if not project.in_git:
            caveat = tr(
                "not a git repository, so commits are not checked", "git の管理外のため、コミットは見ていません"
            )
        elif is_mid_operation(project):
            caveat = tr(
                "a rebase or merge is under way, so commits are not checked",
                "リベースかマージの途中のため、コミットは見ていません",
            )
        elif git(project.tree, "rev-parse", "--verify", "-q", "HEAD", timeout=_TIMEOUT) is None:
            caveat = tr("no commits yet", "コミットはまだありません")
        else:
            changed, newer, rewritten = _by_git(project.tree, plan.whole, changed)
    except Problem as problem:
        caveat = str(problem)
    signs = [
        _against_result(plan, result),
        _rewritten(plan.whole) if rewritten else "",
        _unverified(plan, sighting),
        _work_since(project, plan, changed, newer, evidence),
    ]
    return [sign for sign in signs if sign], caveat


def _by_git(tree: Path, plan: Plan, changed: float) -> tuple[float, int, bool]:
    """When the plan last changed, how many commits came later, and whether features were rewritten since HEAD."""
    name = in_tree(tree, plan.path)
    committed = next(texts_at(tree, [f"HEAD:{name}"])) if name else None
    later, rewritten = [f"--since=@{math.floor(changed) + 1} +0000", "HEAD"], False
    if committed == plan.text:
        for last in commits(tree, "-1", "--", f":(literal){name}", timeout=_TIMEOUT):
            changed, later = last.at.timestamp(), [f"{last.sha}..HEAD"]
    elif committed is not None and plan.form == "features":
        with suppress(Problem):
            rewritten = was_rewritten(plan, committed)
    elsewhere = ["--", ".", f":(exclude,literal){name}"] if name else ["--", "."]
    newer = git(tree, "rev-list", "--count", "--no-merges", f"-{_MOST_COMMITS}", *later, *elsewhere, timeout=_TIMEOUT)
    return changed, int(newer or 0), rewritten


def _work_since(project: Project, plan: Plan, changed: float, newer: int, evidence: LedgerDays) -> str:
    moment, edits = datetime.fromtimestamp(changed).astimezone(), 0
    own = {str(plan.path), str(plan.path.resolve())}
    days = list(evidence.recent_edits(project, changed))
    all_read = len(days) > (evidence.now.timestamp() // 86400 - changed // 86400)
    if all_read and days:  # Only the oldest day can hold edits from before the change.
        days[-1] = [edit for edit in days[-1] if datetime.fromisoformat(edit.ts) > moment]
    for file, times in Counter(edit.file for day in days for edit in day).items():
        if own.isdisjoint((file, os.path.dirname(file))) and not is_notes(file) and not evidence.scope.hides(file):
            edits += times
    parts = []
    if edits:
        least = "" if all_read else tr("at least ", "少なくとも")
        parts.append(least + tr(count(edits, "edit"), f"編集 {edits:,} 回"))
    if newer:
        least = tr("at least ", "少なくとも") if newer == _MOST_COMMITS else ""
        parts.append(least + tr(count(newer, "commit"), f"コミット {newer:,} 件"))
    age = span(evidence.now - moment)
    english, japanese = " and ".join(parts), "、".join(parts)
    sign = tr(f"{english} since the plan last changed, {age} ago", f"計画の最終更新 ({age}前) のあとに{japanese}")
    return sign if parts else ""


def _unverified(plan: Plan, sighting: Sighting) -> str:
    """With no pass to go by, only the ticks that we saw appear: older ones may have been verified without us."""
    verified = verified_items(plan)
    if verified is None and not plan.whole.verify:
        return ""
    ticked = plan.whole.ticked()
    older = [key for key, tick in sighting.ticks.items() if not tick.witnessed]
    known = former_names(list(ticked), older if verified is None else verified)
    fresh = [plan.items[item.number - 1] for key, item in ticked.items() if key not in known]
    names = ", ".join(f"{item.number}. {one_line(item.text, 40)}" for item in fresh[:2]) + ", …" * (len(fresh) > 2)
    when = tr("since the last passing verify", "最後に検証が通ったあとで")
    if verified is None:
        when = tr("with no passing verify", "検証が一度も通らないまま")
    sign = tr(
        f"{count(len(fresh), 'item')} ticked {when} ({names})", f"{when} {len(fresh)} 件が完了にされています ({names})"
    )
    return sign if fresh else ""


def _against_result(plan: Plan, result: VerifyResult | None) -> str:
    if plan.items and plan.first_open is None and result and not result.passed:
        return tr("every item is ticked, but verify fails", "すべて完了になっていますが、検証は失敗しています")
    if result and is_doubtful(plan, result):
        return tr(
            "the last pass is from an older version, which could miss a failure in this command; verify again",
            "前回の成功は、このコマンドの失敗を見逃すことがある旧版での結果です。もう一度検証してください",
        )
    return ""


def _rewritten(plan: Plan) -> str:
    key = one_line(str(plan.items[0].place[-1])) if plan.items else "passes"
    return tr(
        f"something other than `{key}` has changed since the last commit",
        f"最後のコミットから `{key}` 以外が書き換えられています",
    )
