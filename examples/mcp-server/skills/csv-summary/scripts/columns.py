"""Reads the numeric columns of a CSV table."""

import csv
import io


def numeric_columns(table: str) -> dict[str, list[float]]:
    """Each column whose cells are all numbers, by its heading. Empty cells are skipped."""
    reader = csv.DictReader(io.StringIO(table))
    rows = list(reader)
    columns: dict[str, list[float]] = {}
    for heading in reader.fieldnames or []:
        try:
            values = [float(row[heading]) for row in rows if row[heading]]
        except ValueError:
            continue
        if values:
            columns[heading] = values
    return columns
