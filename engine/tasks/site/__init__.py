"""`cpmi site`: the lesson, the demo and a teacher's examples as pages that need no server."""
