"""Evidence, worded as a next action."""

from tui.base.words import tr


def read_result_of(title: str) -> str:
    return tr(f'Read the result of "{title}"', f"「{title}」の結果を読む")


def look_over(path: str, project: str) -> str:
    return tr(f"Look over {path} in {project}", f"{project} の {path} を見直す")


def mend_verify(project: str) -> str:
    return tr(f"Mend the failing verify in {project}", f"{project} の検証が通るように直す")


def take_up(item: str, project: str) -> str:
    return f"{project}: {item}"


def answer_session(task: str, project: str) -> str:
    return tr(f'Answer the agent on "{task}" in {project}', f"{project} の「{task}」でエージェントに返答する")


def restart_session(task: str, project: str) -> str:
    return tr(f'Get "{task}" going again in {project}', f"{project} の「{task}」を再開する")
