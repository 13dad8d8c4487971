"""What the lesson says and works out."""
