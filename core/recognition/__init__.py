"""Running a model on photos. Nothing here loads TensorFlow."""
