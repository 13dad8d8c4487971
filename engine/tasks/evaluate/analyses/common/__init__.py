"""What an analysis is, and the measures that several of them use."""
