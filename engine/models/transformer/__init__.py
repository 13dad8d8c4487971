"""Running a transformer: pieces, mask plans and the tuned passes."""
