"""What a model is, where models are kept, and how they leave the app."""
