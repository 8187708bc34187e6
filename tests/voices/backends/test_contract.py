from tests.voices.backends.contract import Contract


class TestClaudeCode(Contract):
    backend = "claude-code"


class TestAnthropic(Contract):
    backend = "anthropic"


class TestOpenAi(Contract):
    backend = "openai"
