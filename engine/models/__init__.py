"""One file a model family. Importing this package does not import torch."""
