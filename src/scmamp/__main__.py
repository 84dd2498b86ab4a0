"""``python -m scmamp`` is the ``scmamp`` command."""

from scmamp.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
