"""The one way to submit work, follow it and cancel it."""
