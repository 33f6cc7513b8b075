#!/usr/bin/env bash
# Saves a document in outputs as a PDF, and its first page as a PNG.
set -euo pipefail
document=$(realpath -e -- "${1:?give the path of a document}")
result=outputs/$(basename -- "${document%.*}")

soffice --headless --convert-to pdf --outdir outputs "$document" >/dev/null
pdftoppm -png -singlefile -scale-to 1200 "$result.pdf" "$result"
