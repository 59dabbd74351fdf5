"""Each photo through each network once, whoever asks: embeddings and detected boxes."""
