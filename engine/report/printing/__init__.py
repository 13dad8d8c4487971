"""Figures and tables for a journal's column. Each figure is drawn as SVG, and converted from that."""
