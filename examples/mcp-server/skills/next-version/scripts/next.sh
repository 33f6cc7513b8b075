#!/bin/sh
# Prints the version after $1 for a change of the kind $2.
set -eu

usage() {
    echo "usage: next.sh MAJOR.MINOR.PATCH breaking|feature|fix" >&2
    exit 2
}

[ $# -eq 2 ] || usage
IFS=. read -r major minor patch <<END
$1
END
for part in "$major" "$minor" "$patch"; do
    case $part in "" | 0?* | *[!0-9]*) usage ;; esac
done

# Before 1.0, each kind of change moves the next number down, as Cargo reads versions.
case $major,$2 in
    0,breaking) echo "0.$((minor + 1)).0" ;;
    0,feature | *,fix) echo "$major.$minor.$((patch + 1))" ;;
    *,breaking) echo "$((major + 1)).0.0" ;;
    *,feature) echo "$major.$((minor + 1)).0" ;;
    *) usage ;;
esac
