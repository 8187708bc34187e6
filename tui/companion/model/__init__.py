"""What a model voice may be told, and what it has used."""
