"""What the lesson says, works out and shows, for the dashboard and the site alike."""
