"""The rules that rewrite UD trees."""
