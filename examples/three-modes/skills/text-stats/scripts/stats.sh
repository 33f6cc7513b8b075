#!/bin/sh
longest=
for word; do
    if [ ${#word} -gt ${#longest} ]; then longest=$word; fi
done
echo "$# words, of which the longest is \"$longest\""
