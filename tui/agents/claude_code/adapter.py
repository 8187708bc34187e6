"""Claude Code's adapter."""

from tui.agents.adapter import Adapter, History, Hooks, Setup, StatusFiles


class ClaudeCode(Adapter):
    name = "claude-code"
    label = "Claude Code"
    hooks_tell_state = False

    def hooks(self) -> Hooks:
        from tui.agents.claude_code import payloads

        return payloads

    def history(self) -> History:
        from tui.agents.claude_code import history

        return history

    def status_files(self) -> StatusFiles:
        from tui.agents.claude_code import status

        return status

    def setup(self) -> Setup:
        from tui.agents.claude_code import setup

        return setup

    def resume_command(self, session: str) -> list[str]:
        from tui.agents.claude_code.run import find_claude

        return [find_claude() or "claude", "--resume", session]
