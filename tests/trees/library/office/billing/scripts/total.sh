#!/bin/sh
echo total
