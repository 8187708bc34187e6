"""Three ways to ask a model for one JSON object, behind one interface. No SDK is imported until it is needed."""

from tui.voices.backends.backend import Backend, Json, Prompt, Usage
from tui.voices.backends.choice import available_backends, open_backend

__all__ = ["Backend", "Json", "Prompt", "Usage", "available_backends", "open_backend"]
