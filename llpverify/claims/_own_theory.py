"""Stop at once if a user's module named ``theory`` stands before ours on the import path.

The claims would otherwise take their predictions from it.
"""

from importlib.util import find_spec
from pathlib import Path

_found = find_spec("theory")
if _found and not (Path(_found.origin or "").parent / "as_printed").is_dir():
    raise ImportError(
        f"llpverify needs its own package 'theory', but that name finds {_found.origin}. "
        "Give your module another name"
    )
