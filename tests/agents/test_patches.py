import pytest

from tui.agents.patches import files_in_patch, whole_path

PATCH = """*** Begin Patch
*** Add File: docs/新しい file.md
+*** Delete File: only text
*** Update File: ../old.txt
*** Move to: /elsewhere/moved.txt
@@
 *** Add File: context
*** End of File
*** Delete File: ./gone.txt
*** End Patch"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_patch_names_what_it_adds_moves_and_deletes_but_not_what_its_content_says(newline):
    assert files_in_patch(PATCH.replace("\n", newline), "/repo/src") == [
        *("/repo/src/docs/新しい file.md", "/repo/old.txt", "/elsewhere/moved.txt", "/repo/src/gone.txt")
    ]


def test_a_path_from_windows_stays_one():
    assert whole_path("src/a.py", "C:\\app") == whole_path("C:\\app\\src\\a.py", "/") == "C:\\app\\src\\a.py"
