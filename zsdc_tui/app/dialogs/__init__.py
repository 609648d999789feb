"""Questions and messages, shown over a screen."""
