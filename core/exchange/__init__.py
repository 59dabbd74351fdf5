"""How models and answers leave the app, and how models come in."""
