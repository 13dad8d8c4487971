"""What the dashboard's server allows, admits and keeps, apart from Streamlit."""
