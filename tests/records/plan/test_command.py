from pathlib import Path

import pytest

from tui.records.plan.markdown import parse_markdown


def command_in(text):
    return parse_markdown(text, Path("PLAN.md")).verify


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("## How to verify\n`diff out expected`\n\nThen read `out.txt`.\n", "diff out expected"),
        ("## 確かめ方\n- 実行するコマンド: `python3 run.py`（1つで）\n", "python3 run.py"),
        ("## Verify\n```console\n$ ./run\n3 passed\n```\n", "./run"),
        ("## Verify\n\n    ./run.sh\n", "./run.sh"),
        ("## Verify\nRun `grep -q ok out.txt` first.\n", "grep -q ok out.txt"),
        ("## Verify\n`npm ci && npm test`\n", "npm ci && npm test"),
        ("## Verify\n```sh\n# all\nnpm ci\nnpm test\ndiff a b\nnpm run dev\nrm -r tmp\n```\n", "npm test\ndiff a b"),
        ("## Verify\n```sh\nnpm ci # first\n./run\nnpm test && npm start\n```\n", "./run\nnpm test"),
        ("## Verify\n```sh\nnpm start &\ncurl -f localhost\n```\n", "npm start &\ncurl -f localhost"),
        ("## Verify\n```sh\ndiff a - <<E\n#\n\nrm b\nE\n```\n", "diff a - <<E\n#\n\nrm b\nE"),
        ("```sh verify\nnpm ci\nnpm test\n```\n", "npm ci\nnpm test"),
        ("## How\xa0to\xa0verify\n`make\xa0a`\n", "make a"),
        ("**Verify:** `just go`\n", "just go"),
        ("---\nverify: make a\n---\n", "make a"),
        ("**確かめ方**\n`./run`\n\n**作業リスト**\n", "./run"),
        ("■確認\n`scripts/go.sh` を実行する\n", "scripts/go.sh"),
        ("Verify:\n```\n$ make a \\\n  b\nok\n```\n", "make a \\\n  b"),
        ("## HOW TO VERIFY\nmake a\n", "make a"),
    ],
)
def test_command_that_is_given_outright_is_taken(text, command):
    assert command_in(text) == command


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("## Verification\n- `cat docs/notes.md`\n- `npm test`\n- `npm run lint`\n", "npm test\nnpm run lint"),
        ("## 3. Validation and Acceptance\n```bash\nmake setup\nmake test  # all\nmake run\n```\n", "make test"),
        ("## Validation\n- `GET /health` answers, and `a.toml` exists.\n- `cargo test` passes.\n", "cargo test"),
        ("## Testing\n```\ncd web && npm ci && npm test && npm start\n```\n", "cd web && npm test"),
        ("## Testing\n- `cd web && npm test`\n- `cd api && pytest`\n", "(cd web && npm test)\ncd api && pytest"),
        ("## Testing\n```\ncd web && npm start\nexport CI=1\npytest\ncd ..\n```\n", "export CI=1\npytest"),
        ("## Testing\n```\npytest\nIt's all green\n```\n", "pytest"),
        ("## One\n- Acceptance: `cargo check` works\n## Two\n- Acceptance: `cargo test`\n", "cargo check\ncargo test"),
        ("## Testing\n```\ncd a && pytest\ncd b && pytest\n```\n", "(cd a && pytest)\n(cd b && pytest)"),
        ("## Testing\n```\ncd a\npytest\ncd ../b\npytest\n```\n", "cd a\npytest\ncd ../b\npytest"),
        ("## Testing\nmake test\n", "make test"),
        ("## Step 1\n### Verify\n`pytest one`\n## Verification\n`make all`\n", "make all"),
        ("## Step 1\n### Verify\n`pytest a`\n## Step 2\n### Verify\n`pytest b`\n`pytest a`\n", "pytest a\npytest b"),
        ("## Definition of done\n`config.toml`\nAll of `pytest -q` is green.\n", "pytest -q"),
    ],
)
def test_otherwise_all_the_checks_that_the_plan_gives_are_taken(text, command):
    assert command_in(text) == command


@pytest.mark.parametrize(
    "text",
    [
        "## Validation and Acceptance\n\nOpen the page and watch `form.busy` turn to `false` after sending.\n",
        "## Testing\nWe use `pytest` fixtures.\nDo not run `npm run build` here.\n",
        "## Validation\nmake sure that it works\n## Notes\n`npm test`\n",
        "### Task 1\n\n**Files:**\n- Create: `src/form.ts`\n- Test: `tests/form.test.ts`\n",
        "## Test layout\n\n```\ntests/\n├── form.test.ts\n└── help.test.ts\n```\n",
        "## How to verify\n```\ntests/\n└── form.test.ts\n```\n",
        "## How to verify\n`docs/checks.md`\n",
        "## How to verify\n```\nOpen the page\n```\n",
        "## How to verify\n`cd web && npm run dev`\n",
        "## How to verify\n`rm -rf build`\n",
        "## Verify\n<!-- `make test` -->\n",
        "## Step 1\n**Verify**\n`pytest one`\n",
        "## Testing\n`pytest <file>`\n",
    ],
)
def test_what_is_not_plainly_a_check_is_no_command(text):
    assert command_in(text) == ""


CHECKS = """\
pnpm --filter server test:unit; npx tsc --noEmit; CI=1 uv run --extra dev pytest -q; python3 -m unittest; make
./gradlew clean build; cargo fmt --check; go vet ./...; bundle exec rspec; python manage.py test
bash scripts/run_tests.sh; ./dev.sh test; docker compose up --exit-code-from tests
pnpm vitest run; node --test; .venv/bin/ruff check .; npm run type-check; (cd web && npm test); pytest | tail -5"""
OTHERS = """\
npm run test:watch; pytest --watch; npm install -D test-lib; npm ci; cargo run --bin check; ruff check --fix
ruff format
make clean; make deploy; docker compose up -d; uvicorn app:app; ./scripts/setup-tests.sh; ls tests; pip install pytest
git push; python -c "import test"; npm run lint:fix; curl localhost/test; pytest --version; npm run seed:test"""


@pytest.mark.parametrize(("commands", "are_checks"), [(CHECKS, True), (OTHERS, False)], ids=["checks", "others"])
def test_tests_linters_and_builds_are_told_from_other_commands(commands, are_checks):
    each = commands.replace("\n", "; ").split("; ")
    assert [command_in(f"## Testing\n`{one}`\n") for one in each] == [one * are_checks for one in each]
