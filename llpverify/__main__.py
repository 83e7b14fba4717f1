"""``python -m llpverify`` is the ``llpverify`` command."""

from llpverify.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
