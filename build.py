"""Build the database from the library. The same as `kb build`."""

import sys

from kb.cli import main

if __name__ == "__main__":
    main(["build", *sys.argv[1:]])
