#!/bin/sh
echo $(($(cat uploads/price.txt) * 90 / 100)) | tee outputs/net.txt
