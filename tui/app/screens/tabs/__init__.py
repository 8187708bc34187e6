"""The browse screen and its tabs, each loaded when it is first opened."""
