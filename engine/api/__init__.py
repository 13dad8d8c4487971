"""The Python interface, which `cpmi_explorer` re-exports."""
