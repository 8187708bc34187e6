"""A hook has no root, so its language is the setting's, or else the locale's."""

from tui.base import words


def _choose() -> words.Language:
    from tui.base.problem import Problem
    from tui.base.settings import load_settings

    try:
        return load_settings().language or words.locale_language()
    except Problem:
        return words.locale_language()


def speak_as_set() -> None:
    words.speak(_choose)
