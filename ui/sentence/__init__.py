"""The parts of the Sentence page."""
