"""The teacher's view of a classroom, and what students see of it."""
