"""``python -m llpverify`` is the ``llpverify`` command."""

import sys
from pathlib import Path

from llpverify.cli import main

if __name__ == "__main__":
    # Python put the current folder first, where a user's theory.py would replace our package.
    if not sys.flags.safe_path and Path(sys.path[0]) != Path(__file__).parents[1]:
        del sys.path[0]
    raise SystemExit(main())
