import subprocess

from tests.support.charts import make_root
from tests.support.home import ITAKO


def test_tmux_shows_every_run_of_number_signs_as_it_was_written(tmux):
    action = "#1 ##y ###z ##[a] ###[b] ##{c} #, ####"
    root = make_root(f"### Next action\n- {action}\n")
    inner = f"tmux -u -f /dev/null -S {tmux.folder}/inner"
    script = f"{inner} new-session sleep 60 \\; set status-right-length 120 \\; set status-right"
    tmux.start("env", "-u", "TMUX", "sh", "-c", f"{script} '#({ITAKO} --root {root} status --tmux)'", size=(160, 5))
    try:
        tmux.shows(f" {action} | ")
    finally:
        subprocess.run(f"{inner} kill-server", shell=True, check=False)
