"""The half of the helper that knows unittest. Every Python process of a run imports this, the tests' children too."""

import os

if "CUPEL_HELPER_REQUEST" in os.environ:
    __import__(f"{__name__}.driver", fromlist=["attach"]).attach()
