"""Made-up Claude Code histories, with the mix of records and sizes of real ones."""

import json
import random
import uuid
from datetime import timedelta

from tests.support.sessions import Transcript

WORDS = [
    "the",
    "client",
    "retries",
    "with",
    "jitter",
    "when",
    "a",
    "token",
    "expires",
    "so",
    "tests",
    "fail",
    "認証の",
    "再試行を",
    "直しました",
    "cache",
    "key",
]
CODE = "".join(f'    const value{n} = await client.get("/items/{n}", {{ retry: {n % 5} }});\n' for n in range(2000))


class _Buffered(Transcript):
    def __init__(self, *given, **fields):
        super().__init__(*given, userType="external", entrypoint="cli", isSidechain=False, **fields)
        self.parts = []

    def raw(self, data):
        self.parts.append(data)
        return self

    def add(self, kind, **fields):
        if kind == "assistant":
            fields["message"] |= {"role": "assistant", "type": "message", "model": "claude-opus-5"}
        return super().add(kind, parentUuid=(self.parts and json.loads(self.parts[-1])["uuid"]) or None, **fields)


def write_history(home, megabytes, now, first=0):
    """Sessions of 0.1 to 3 MB over thirty days, in twelve projects. Returns how many, and their edits."""
    chance, size, sessions, edits = random.Random(first), 0, 0, 0

    def prose(words):
        return " ".join(chance.choices(WORDS, k=words))

    while size < megabytes * 2**20:
        folder, name = home / f"work/project{chance.randrange(12)}", str(uuid.UUID(int=chance.getrandbits(128)))
        folder.mkdir(parents=True, exist_ok=True)
        talk = _Buffered(folder, name, now - timedelta(hours=chance.uniform(6, 720)))
        talk.add("attachment", attachment={"type": "skill_listing", "content": CODE[:80_000]}).title(prose(5))
        for _ in range(min(30, int(chance.expovariate(1 / 4)) + 1)):
            talk.wait(60).prompt(prose(30))
            for _ in range(chance.randrange(2, 14)):
                file, text = f"{folder}/src/file{chance.randrange(200)}.ts", CODE[: int(chance.expovariate(1 / 4000))]
                kind = chance.choice(("Read", "Read", "Bash", "Bash", "Edit"))
                edits += kind == "Edit"
                if kind == "Bash":
                    talk.wait(4).bash("npm test -- --run 2>&1 | tail -40", 3, output=text, stdout=text)
                else:
                    talk.wait(4).call(kind, file_path=file, old_string=text[:300]).result(text, originalFile=text)
            talk.wait(5).reply(prose(120))
        size, sessions = size + talk.path.write_text("".join(talk.parts)), sessions + 1
    return sessions, edits
