"""What the screens are built from. A widget knows no kind of record."""
