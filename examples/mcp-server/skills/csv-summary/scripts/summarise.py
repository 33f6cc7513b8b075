"""Prints the count, sum, mean and range of each numeric column."""

import sys
from pathlib import Path
from statistics import fmean

from columns import numeric_columns


def main() -> None:
    table = sys.argv[1] if len(sys.argv) > 1 else Path("assets/sample.csv").read_text(encoding="utf-8")
    columns = numeric_columns(table)
    if not columns:
        sys.exit("the table has no column of numbers")
    for heading, values in columns.items():
        print(
            f"{heading}: count {len(values)}, sum {sum(values):.12g}, mean {fmean(values):.6g}, "
            f"from {min(values):.12g} to {max(values):.12g}"
        )


if __name__ == "__main__":
    main()
