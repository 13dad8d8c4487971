"""How do models score the user's own sentences?"""
