#!/bin/sh
echo high
