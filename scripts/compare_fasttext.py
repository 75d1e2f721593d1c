"""Compare csnb with naive Bayes and fastText, as the paper does. It takes the options of `csnb compare`."""

import sys

from csnb.cli.main import main

if __name__ == "__main__":
    main(["compare", "--systems", "csnb,csnb-paper,nb,fasttext", *sys.argv[1:]])
