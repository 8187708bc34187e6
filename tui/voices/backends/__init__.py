"""Three ways to ask a model for one JSON object, behind one interface."""

from tui.voices.backends.backend import Backend, Json, Prompt, PromptCut, Usage
from tui.voices.backends.choice import BACKENDS, available_backends, open_backend

__all__ = ["BACKENDS", "Backend", "Json", "Prompt", "PromptCut", "Usage", "available_backends", "open_backend"]
