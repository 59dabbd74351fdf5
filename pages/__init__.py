"""A script for each page, which Streamlit runs. What they draw with is in `parts`."""
