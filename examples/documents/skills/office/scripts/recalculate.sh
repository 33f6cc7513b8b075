#!/usr/bin/env bash
# Computes the formulas of a sheet, saves it in outputs as .xlsx, and prints its values.
set -euo pipefail
sheet=$(realpath -e -- "${1:?give the path of a sheet}")
name=$(basename -- "${sheet%.*}")

# LibreOffice exits with 0 even if it fails, so each step's file is what tells.
soffice --headless --convert-to xlsx --outdir outputs "$sheet" >/dev/null
soffice --headless --convert-to csv --outdir "$TMPDIR" "outputs/$name.xlsx" >/dev/null
cat -- "$TMPDIR/$name.csv"
