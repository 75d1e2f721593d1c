"""Train word vectors from a raw corpus. The same as `csnb embed`."""

import sys

from csnb.cli.main import main

if __name__ == "__main__":
    main(["embed", *sys.argv[1:]])
