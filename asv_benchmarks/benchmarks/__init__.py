"""The asv suite. ``docs/history.md`` describes it.

A benchmark reaches the project only through ``support.feature``, so that the suite loads on every
commit, and skips what that commit does not have yet.
"""

import os

if "LLPVERIFY_PRELOAD" in os.environ:
    from . import preload

    preload.run()
