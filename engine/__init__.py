"""Everything that computes. Internal: the public interface is the module `cpmi_explorer`.

One index convention holds throughout: words count from 0, a matrix is `matrix[target, hidden]`,
and an edge is `(low, high)`. Only files and messages to users count from 1.
"""

__version__ = "0.3.0"
# Raise it when a change alters the scores for the same input. Older tables then stay, unused.
METHOD_VERSION = 1
