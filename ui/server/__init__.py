"""What the dashboard's server allows, admits and keeps. Nothing here draws a page."""
