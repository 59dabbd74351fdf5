"""Everything Planespotter does. Nothing in this package imports Streamlit."""
