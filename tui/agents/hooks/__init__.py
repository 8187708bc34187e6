"""What an agent runs. Nothing is imported here, because the edit hook starts without site-packages."""
