from hypothesis import given
from hypothesis import strategies as st

from tests.support.app import open_app
from tests.support.charts import make_root
from tests.support.home import write
from tui.app.widgets import markdown
from tui.app.widgets.documents import Document


def shown(text, width=40):
    blocks, _ = Document("", text, "markdown").blocks()
    return [each.plain.rstrip() for block in blocks for each in block.wrapped(width)]


def test_marks_become_styles_and_a_fence_keeps_its_blank_lines_and_its_marks():
    text = "# Title\n\nA **bold** [link](https://example.com)\n\n- one\n  1. two\n\n```\n# a\n\n**b**\n```\n\n> said"
    assert shown(text) == [
        *("Title", "", "A bold link (https://example.com)", "", "∙ one", "  1. two", ""),
        *("  # a", "", "  **b**", "", "│ said"),
    ]


def test_a_table_lines_up_in_cells_and_wraps_where_it_is_too_wide():
    assert shown("| 名前 | n |\n|---|---|\n| a | one two three |", 14) == [
        "名前  n",
        "────  ────────",
        "a     one two",
        "      three",
    ]


def test_nothing_in_a_file_is_hidden_or_taken_for_markup():
    text = "<!-- a -->\n\n[ref]: https://example.com\n\n[/x] \x1b[2J &#27;[2J"
    assert shown(text) == ["<!-- a -->", "", "[ref]: https://example.com", "", "[/x] ␛[2J \ufffd[2J"]


PIECES = [
    "word",
    "語",
    "\n",
    "\n\n",
    " ",
    "    ",
    "```",
    "~~~",
    "- ",
    "1. ",
    "> ",
    "# ",
    "|",
    "|-|",
    "**",
    "`",
    "[",
    "]",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.integers(0, 60))
def test_any_text_gives_lines_at_any_width(text, width):
    blocks, _ = Document("", text, "markdown").blocks()
    assert all(
        lines and "\n" not in "".join(each.plain for each in lines) for lines in (b.wrapped(width) for b in blocks)
    )


def test_a_list_nested_beyond_reason_loses_no_word():
    assert "deep" in "".join(shown("> " * 200 + "deep", 80))


async def test_a_long_log_is_read_without_its_front_matter_and_only_what_is_in_view_is_parsed(home):
    sections = "".join(f"## Part {n}\n\nSome **bold** words, {n}.\n\n" for n in range(5000))
    write(home / "cclogs/api/a.md", f"---\nagent: reviewer\n---\n# Report\n\n{sections}")
    markdown._rendered.cache_clear()
    async with open_app(make_root()) as user:
        await user.browse("logs")
        await user.press("enter")
        await user.sees("Some bold words, 0.")
        assert "agent:" not in user.screen()
        await user.press("end")
        await user.sees("Some bold words, 4999.")
    assert markdown._rendered.cache_info().misses < 200
