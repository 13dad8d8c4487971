"""The models that the project trains itself: their networks, training, weights files and scorers."""
