import pytest

from tui.base.masking import masked

FILLER = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.mark.parametrize(
    "secret",
    [
        *(start + FILLER for start in ("sk-ant-api03-", "sk-proj-", "sk_live_", "ghp_", "github_pat_", "glpat-")),
        *(start + FILLER for start in ("xoxb-", "npm_", "hf_", "AIza", "pypi-")),
        "AKIA" + FILLER[:16].upper(),
        f"eyJ{FILLER}.eyJ{FILLER}.{FILLER}",
        f"-----BEGIN OPENSSH PRIVATE KEY-----\n{FILLER}\n{FILLER}\n-----END OPENSSH PRIVATE KEY-----",
    ],
    ids=lambda secret: secret[:8],
)
@pytest.mark.parametrize("around", ["Use {} for it.", "キーは{}です", '"{}"'])
def test_a_key_is_masked_and_the_words_around_it_stay(secret, around):
    assert masked(around.format(secret)) == around.format("[secret]")


@pytest.mark.parametrize(
    "around",
    ["Authorization: Bearer {}", "postgres://app:{}@db/main", "DB_PASSWORD={}", '{{"apiKey": "{}"}}', "?token={}&a=1"],
)
def test_a_value_that_is_named_as_a_secret_is_masked(around):
    assert masked(around.format(FILLER)) == around.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "Refresh the token: it expires after 3600 s",
        "token = read_the_token_v2(path)",
        "max_tokens=8192, see task-runner-configuration-2 and https://example.com:8080/a@b",
        "commit 45ffb20a1b2c3d4e5f60718293a4b5c6d7e8f901 is the bearer of bad news",
    ],
)
def test_ordinary_text_is_left_as_it_is(text):
    assert masked(text) == text
