"""UD transforms, the arc-eager parser and learnability measures."""
