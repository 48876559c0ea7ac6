"""`python -m irls`."""

from irls.cli import main

if __name__ == "__main__":
    main(prog_name="irls")
