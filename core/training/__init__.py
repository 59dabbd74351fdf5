"""From a dataset to a saved model. `recipes`, `settings`, `estimate`, `start` and `linear` are light."""
