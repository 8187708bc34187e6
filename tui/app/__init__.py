"""The Textual app: panes, screens, the table of actions and one stylesheet."""
