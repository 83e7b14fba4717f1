"""How the scripts in this folder start and end."""

import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn


def run_script(main: Callable[[Path], int]) -> NoReturn:
    """Give ``main`` a temporary folder. An error exits with 2, as 1 would mean a regression."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the folder is removed.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        with TemporaryDirectory(prefix="llpverify-", ignore_cleanup_errors=True) as folder:
            sys.exit(main(Path(folder)))
    except KeyboardInterrupt:
        problem = "interrupted"
    except ModuleNotFoundError as error:
        problem = f'{error}; install the project with pip install -c requirements.lock -e ".[dev]"'
    except (ValueError, OSError) as error:
        problem = str(error)
    except Exception:
        problem = traceback.format_exc()
    print(f"{Path(sys.argv[0]).name}: could not measure: {problem}", file=sys.stderr)
    sys.exit(2)
