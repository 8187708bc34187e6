import csv
import re

import pytest

from tests.support.charts import at
from tests.support.home import CHECKOUT, public_samples, write
from tui.base import words
from tui.base.problem import Problem
from tui.records.persona import choose_persona, read_persona
from tui.voices.lines import greeting, line

SHIPPED = sorted((CHECKOUT / "personas").glob("*.md"))


def test_every_shipped_persona_has_every_line_with_known_blanks():
    personas = list(map(read_persona, SHIPPED))
    assert len(personas) == 4
    for persona in personas:
        assert persona.lines.keys() == personas[0].lines.keys()
        blanks = set(re.findall(r"\{(\w+)\}", str(list(persona.lines.values()))))
        assert blanks <= {"date", "time", "action", "earlier", "days"}


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("name", ["itako", "plain"])
def test_forty_check_ins_do_not_read_alike(language, name):
    words.speak(language)
    persona = choose_persona(name, None)
    moments = [at(f"08-{day} {hour:02}:00") for day in range(10, 20) for hour in (9, 13, 16, 20)]
    talks = {
        tuple(line(persona, key, moment) for key in ("progress", "done", "next", "farewell")) for moment in moments
    }
    assert len(talks) > 10
    assert "13" in greeting(persona, at("13:00"))


def test_public_agent_files_load():
    folder = public_samples("samples")
    with open(folder / "personas.tsv", encoding="utf-8") as table:
        rows = list(csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    assert len(rows) == len(list((folder / "personas").iterdir()))
    for file, name, model, description in rows:
        persona = choose_persona(str(folder / "personas" / file.rpartition("/")[2]), None)
        assert (persona.name, persona.model) == (name, model)
        assert " ".join(persona.description.split()).startswith(description.strip())
        assert persona.prompt
        assert persona.lines["progress"]


def test_the_roots_own_itako_is_the_default_and_borrows_the_shipped_lines(home):
    words.speak("ja")
    write(home / ".claude/agents/itako.md", "\ufeff---\r\nname: itako\r\ndescription: 例: 進捗\r\n---\r\n自分の指示")
    persona = choose_persona("", home)
    assert (persona.description, persona.prompt) == ("例: 進捗", "自分の指示")
    assert persona.lines == choose_persona("itako", None).lines


def test_another_name_gets_the_plain_lines_under_its_own(home):
    path = write(home / "coach.md", '---\nname: coach\nlines:\n  next: "Now what?"\n---\nBe brisk.')
    assert choose_persona(str(path), None).lines == {**choose_persona("plain", None).lines, "next": ("Now what?",)}


@pytest.mark.parametrize("lines", ["lines: 3", "lines:\n  next: [[a]]"])
def test_malformed_lines_name_the_file(home, lines):
    with pytest.raises(Problem, match=r"coach\.md: `lines`"):
        read_persona(write(home / "coach.md", f"---\nname: coach\n{lines}\n---\n"))


def test_an_unknown_name_lists_the_known():
    with pytest.raises(Problem, match=r'"nobody".*itako, plain'):
        choose_persona("nobody", None)
