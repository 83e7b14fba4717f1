"""How the scripts in this folder end."""

import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn


def run_script(main: Callable[[], int]) -> NoReturn:
    """Any error gives exit code 2, since Python's usual 1 would read as a regression."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that asv's servers are closed.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        sys.exit(main())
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
