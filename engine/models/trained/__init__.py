"""The networks that `engine.training` trains, their weights files and their scorers."""
