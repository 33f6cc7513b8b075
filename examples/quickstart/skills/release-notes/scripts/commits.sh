#!/bin/sh
# Prints the subject of each commit since a tag.
set -eu
git -C "${1:?the repository}" log --no-merges --format='%h %s' --end-of-options "${2:?the previous tag}..HEAD"
