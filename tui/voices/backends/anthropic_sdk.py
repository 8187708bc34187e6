"""What only Anthropic's SDK knows, got without importing it into a process that runs for months."""

import json
import re
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from tui.base.words import tr
from tui.voices.backends import failures
from tui.voices.backends.failures import Failure

# Prints the headers with which a profile or a federated identity signs a request, which itself is never sent.
_SIGN_IN = """
import json, sys, anthropic, httpx2
found = {}
def note(request):
    found.update((k, v) for k, v in request.headers.items() if k == "authorization" or k.startswith("anthropic-"))
    return httpx2.Response(200, json={})
http = httpx2.Client(transport=httpx2.MockTransport(note))
client = anthropic.Anthropic(base_url=sys.stdin.read(), http_client=http, max_retries=0)
if client.credentials:
    client.get("/v1/models", cast_to=object)
found.pop("anthropic-version", None)
print(json.dumps(found))
"""
_IMPORT_SECONDS = 30


def newest_model(family: str) -> str:
    """The API knows no `opus` or `sonnet`. The SDK lists the full names, so upgrading it keeps these current."""
    try:
        known = runpy.run_path(str(_folder() / "types/model.py"))["Model"]
    except (OSError, ImportError, KeyError):
        cause = tr(f"the full name of `{family}` is not known", f"`{family}` の正式な名前が分かりません")
        raise Failure(cause + tr("; set `name` under [model]", "。[model] の `name` に書いてください")) from None
    names: list[str] = [name for part in get_args(known) for name in get_args(part) if f"-{family}-" in name]
    return max(names, key=lambda name: [*map(int, re.findall(r"\b\d\d?\b", name))], default=family)


def sign_in(base_url: str, timeout: float) -> dict[str, str]:
    """For a user with no key in the environment. Empty if the SDK finds no profile either."""
    _folder()
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _SIGN_IN],
            input=base_url.encode(errors="replace"),
            capture_output=True,
            timeout=timeout + _IMPORT_SECONDS,
        )
        return dict(json.loads(done.stdout))
    except subprocess.TimeoutExpired:
        raise failures.silent(timeout) from None
    except OSError as error:
        said = failures.quoted(error)
    except ValueError:
        said = failures.quoted(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    raise Failure(
        tr(
            f"cannot sign in with your profile{said}; set ANTHROPIC_API_KEY",
            f"プロファイルで認証できません{said}。ANTHROPIC_API_KEY を設定してください",
        )
    )


def _folder() -> Path:
    if not (spec := find_spec("anthropic")) or not spec.origin:
        raise failures.not_installed("anthropic", "anthropic")
    return Path(spec.origin).parent
