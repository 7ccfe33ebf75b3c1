#!/bin/sh
# Put the part that must come out the same every time here.
set -eu

input=${1:?usage: run.sh INPUT}
printf 'Received: %s\n' "$input"
