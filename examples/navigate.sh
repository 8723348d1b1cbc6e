#!/bin/sh
# The command: see what a file's server can do, then find your way by name.
# Usage: sh examples/navigate.sh
set -eu
cd "$(dirname "$0")/shop"
polylsp() { node ../../dist/cli.js --root . "$@"; }

polylsp status src/cart.ts
polylsp symbols src/cart.ts
polylsp calls withTax --direction in --depth 2
