"""What the Corpus, Models and Languages pages share."""
