"""Maintainers' commands that rebuild packs, counts and generated tables. They are not in the wheel."""
