#!/usr/bin/env bash
# nvcc runs this in place of cicc, its compiler for device code. It runs the real one twice, side by side.
#
# The checks need the unoptimised PTX that nvcc asked for. Counters and fast runs need optimised PTX.
# That is left beside the first, for fatbinary.sh, and so travels with it through every object and library.
set -euo pipefail

aside=$(mktemp -d)
second=
trap 'kill "$second" 2> /dev/null || true; rm -rf "$aside"' EXIT

optimised=()
previous=
for word in "$@"; do
    case $previous in
        -o) ptx=$word; optimised+=("$aside/ptx") ;;
        --gen_c_file_name | --stub_file_name | --gen_device_file_name) optimised+=("$aside/$previous") ;;
        *) case $word in
            -g) optimised+=(-generate-line-info) ;;
            -O0 | --debug_mode) ;;
            *) optimised+=("$word") ;;
        esac ;;
    esac
    previous=$word
done

# Its warnings would only repeat those of the first.
"$WARPBOOK_TOOLKIT/nvvm/bin/cicc" "${optimised[@]}" > /dev/null 2>&1 &
second=$!
"$WARPBOOK_TOOLKIT/nvvm/bin/cicc" "$@"
if wait "$second"; then
    mv "$aside/ptx" "$ptx.optimised"
fi
