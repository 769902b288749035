import sys

from gamecert.kernel.__main__ import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
