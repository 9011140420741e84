"""What the server answers beside Streamlit's pages: sign-in, the reader's JSON, and the browser's code."""
