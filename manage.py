#!/usr/bin/env python3
"""Runs the same commands as `alpha-table`, from a checkout."""

from alpha_site.cli import main

if __name__ == "__main__":
    main()
