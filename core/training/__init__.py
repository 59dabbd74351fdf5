"""From a dataset to a saved model. `recipes`, `settings`, `estimate` and `start` are light."""
