#!/bin/sh
# Runs a program in a new folder, and removes that afterwards.
set -eu
program=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$program"
