import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui.records.plan.strict import strict_script


def run(command):
    return subprocess.run(["bash", "-c", strict_script(command)], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    "command",
    [
        "F | tail -5",
        "F 2>&1 | tee log | tail -1\ntrue",
        "true | F | cat",
        "F |\n  cat # why | not\ntrue",
        "F && echo ok\ntrue",
        "true && F && true; true",
        "true &&\n  F &&\n  true\ntrue",
        "false || F && true\ntrue",
        "F | cat && true\ntrue",
        "F | cat || exit $?",
        "(F && true)\ntrue",
        "(F; true) && true",
        "{ F && true; true; } | cat",
        "check() { F && true; true; }\ncheck",
        "function check {\n  F\n  true\n}\ncheck && true",
        "for n in 1 2; do F && true; true; done",
        "for ((n = 0; n < 2; n++))\ndo F | cat\ndone",
        "echo a | while read -r line; do F && true; true; done",
        "if false; then true; elif true; then F | cat; else true; fi",
        "case a in (b) true ;; a|c) F && true; true ;; esac",
        "out=$(F | cat)\ntrue",
        'out="$(F; true)"',
        "out=`F | cat`",
        "cat <<EOF | F | cat\nit's (\nEOF\ntrue",
        "cat <<-'EOF' && F && true\n\ta && b\n\tEOF\ntrue",
        "time F | cat",
        "{ if (true) then (F) fi }\ntrue",
        "eval 'F | cat'",
        "F && exit 0\ntrue",
        "if ! F | tee log; then exit 3; fi",
        "if { echo FAIL; F; } | grep -q FAIL; then exit 3; fi",
        "{ echo FAIL; F; } | grep -q FAIL && exit 3\ntrue",
    ],
)
def test_failure_anywhere_is_the_status_of_the_whole(command):
    assert run(f"F() {{ return 3; }}\n{command}").returncode == 3


@pytest.mark.parametrize(
    "command",
    [
        "! true\ntrue",
        "! yes | grep -q y\ntrue",
        "[[ a == b || (a == c) ]]\ntrue",
        "(( 1 > (2) ))\ntrue",
        "true && ! true; :",
    ],
)
def test_failed_assertion_above_another_line_fails(command):
    assert run(command).returncode == 1


@pytest.mark.parametrize(
    "command",
    [
        "yes | head -1",
        "set -euo pipefail\nyes | cat | grep -q y && true\ntrue",
        "yes | grep -q y || exit 1",
        "if yes | grep -q y; then true; else false; fi",
        "while :; do echo y; done | head -1",
        "first=$(yes | head -1)",
        "if false && true; then false; fi",
        "while false | cat; do exit 1; done",
        "until true; do false; done",
        "false || true\ntrue",
        "false && false || true",
        "{ false || true; } | cat",
        "! false\n! echo a | grep -q b",
        "both() { false && touch ran; }\nif both; then false; fi\ntest ! -e ran",
        "grep -q TODO /dev/null && { echo found; exit 1; }",
        "for n in 1 2; do [ $n = 1 ] && continue; true; done",
        "set +e\nfalse\ntest $? = 1",
        "true | true\ntest ${PIPESTATUS[1]} = 0",
        "(exit 3) || echo $? | grep -q 3",
        "sleep 300 | sleep 300 >/dev/null & kill %1",
    ],
)
def test_conditions_the_left_of_or_and_a_closed_pipe_are_no_failures(command):
    done = run(command)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "command",
    [
        r"""echo 'a && b | c' "d; \" | $(echo "e | f" | cat) (" g\|h $'i\' | j' k#l ${u:-m|n} $((1 | 2)) # o | p""",
        "cat <<EOF | tr a b; cat <<'END'\na && $((1 + 1)) |\nEOF\n! $a\nEND",
        'echo a >f; echo "$(< f)" "$(<f cat | cat)" "`cat f | cat`" `echo \\`echo b\\`` "<(c"',
        "a=(1 '2 )' $(echo 3 | cat)\n4); echo ${#a[@]} {x,y} done fi }",
        "diff <(echo a | cat) <(echo a) &>/dev/null && cat <<<same > >(cat)",
        '[[ a =~ ^(a|b)$ && -n "]]" ]] && echo yes \\\n  again',
        'echo "$(case a in a) echo b | cat;; esac)"',
    ],
)
def test_command_prints_what_plain_bash_prints(command):
    plain = subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=True)
    assert run(command).stdout == plain.stdout


def test_errors_of_bash_keep_their_line_numbers():
    command = "true | cat\ntrue && true\nno-such-check"
    assert run(command).stderr == subprocess.run(["bash", "-c", command], capture_output=True, text=True).stderr


@pytest.mark.parametrize(
    "text", ["echo 'a", 'echo "$(a"', "if a; then b", "a |", "a && && b", "[[ a", "(" * 5000, "a >"]
)
def test_text_that_is_no_script_is_refused(text):
    assert strict_script(text) is None


SHAPES = [
    "{{ {}; }} | cat; {}",
    "{{ {}; }} && {{ {}; }}",
    "( {}\n) && {}",
    "if false; then :; else {}; fi\n{}",
    "for n in 1; do {}; done | cat | {{ cat; {}; }}",
    "x=$( {}\n); {}",
    "{{ false || {{ {}; }}; }} >/dev/null; case a in a) {};; esac",
]
SCRIPTS = st.recursive(
    st.sampled_from(["true", "yes | head -1", "! false", "false || true", "FAIL"]),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=6,
)


@settings(max_examples=60)
@given(SCRIPTS)
def test_script_passes_exactly_when_no_check_in_it_fails(script):
    assert run(script.replace("FAIL", "(exit 3)")).returncode == (3 if "FAIL" in script else 0)


@given(st.text("a \n;&|<>(){}[]'\"\\$`#!=", max_size=20))
def test_any_text_is_rewritten_with_its_lines_or_refused(text):
    script = strict_script(text)
    assert script is None or script.count("\n") == text.count("\n")
