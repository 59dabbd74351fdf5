"""The `planespotter` command."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))  # the pages import `core` by that one name, installed or not
    from core import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
