"""What keeps the screens up to date. A live part knows no widget: it posts what has changed."""
