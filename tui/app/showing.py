"""Putting a view on the main screen."""

from typing import TYPE_CHECKING

from tui.app.screens.home import panes, transcript
from tui.app.widgets.text import line
from tui.base.words import tr
from tui.companion.checkin.view import View

if TYPE_CHECKING:
    from tui.app.live.checkin import Session


def show(session: "Session", view: View) -> None:
    """Each widget is touched only if its part has changed, so an idle app paints nothing but the minute."""
    app, check_in, preview = session.app, view.conversation, session.preview
    home, backend = app.home, app.settings.model.backend
    voice = tr("built-in", "内蔵") if backend == "builtin" else backend
    home.top.show(lambda width: panes.top_line(view.now, view, voice, width))
    home.show_problems({"desk": view.problems})

    action = view.action
    if (action, view.memos) != home.next:
        home.show_action(action, view.memos)
    since = transcript.memo_time(action, view) if action else ""
    home.subtitle(home.action, line(tr(f"since {since}", f"{since}から") if since else ""))
    home.subtitle(home.main, line(check_in.usage if check_in else ""))

    if check_in:
        home.talk.show(transcript.conversation(view, check_in, preview), None, chat=True)
    else:
        home.talk.show(transcript.the_day(view, app.keys, session.offer))
    choices, hint = (check_in.options, check_in.hint) if check_in and preview is None else ((), "")
    shown, turns = tuple(row.data for row in home.choices.rows), len(check_in.earlier) if check_in else 0
    if (choices, turns, hint) != (shown, home.turns, home.hint):
        grew = turns == home.turns and choices[: len(shown)] == shown
        home.turns, home.hint = turns, hint
        home.choices.show(transcript.choice_rows(choices), from_top=not grew)
        home.show_titles()
