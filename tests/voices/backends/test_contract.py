from tests.voices.backends.contract import ClaudeContract, Contract


class TestClaudeCode(ClaudeContract):
    backend = "claude-code"


class TestAnthropic(ClaudeContract):
    backend = "anthropic"


class TestOpenAi(Contract):
    backend = "openai"
