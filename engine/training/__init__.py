"""What we train and ship. The networks themselves are in `engine.models.trained`."""
