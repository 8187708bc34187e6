"""Who finds the words: the built-in voice, or a model behind one of three back ends."""
