#!/bin/sh
# Double-click to open Planespotter on macOS.
# By version first, because the python3 that comes with macOS is too old.
PATH="$PATH:/usr/local/bin:/opt/homebrew/bin"
for python in python3.14 python3.13 python3.12 python3.11 python3; do
  if "$python" -c "" 2>/dev/null; then
    exec "$python" "$(dirname "$0")/start.py" "$@"
  fi
done
echo "Planespotter needs Python 3.11 to 3.14. Install it from https://www.python.org/downloads/ and start again." >&2
exit 2
