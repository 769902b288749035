"""`python -m gamecert.kernel PATH...` replays certificates with no third-party package."""

import sys
from pathlib import Path

from gamecert.kernel.replay import replay, report


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print("usage: python -m gamecert.kernel CERTIFICATE_OR_FOLDER...", file=sys.stderr)
        return 0 if arguments else 2
    try:
        return report([outcome for path in arguments for outcome in replay(Path(path))])
    except OSError as error:
        print(f"error: {error.filename}: {error.strerror}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
