"""A warehouse's stock, over HTTP."""
