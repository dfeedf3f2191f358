"""`python -m tenon` is the `tenon` command."""

from _tenon_start import run_command

if __name__ == "__main__":
    run_command()
