"""What cupel runs inside a project's Python, 3.9 or later."""
