"""Plans: checklists in Markdown, feature lists in JSON, folders of tasks, and progress notes."""

from tui.records.plan.finding import find_plans
from tui.records.plan.model import Item, Plan
from tui.records.plan.reading import read_plan
from tui.records.plan.results import VerifyResult, last_result
from tui.records.plan.ticks import Finished, finished_between

__all__ = ["Finished", "Item", "Plan", "VerifyResult", "find_plans", "finished_between", "last_result", "read_plan"]
