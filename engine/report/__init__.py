"""Options and the `Report`; arcs, heatmaps, charts and tables as files."""
