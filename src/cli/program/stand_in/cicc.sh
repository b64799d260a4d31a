#!/usr/bin/env bash
# nvcc runs this in place of cicc, its compiler for device code. It runs the real one twice, side by side.
#
# The checks need the unoptimised PTX that nvcc asked for. Counters and fast runs need optimised PTX.
# That is appended to the same file, and so travels with it through every object and library.
set -euo pipefail

optimised=()
previous=
for word in "$@"; do
    case $previous in
        -o) ptx=$word; optimised+=("$word.optimised") ;;
        --gen_c_file_name | --stub_file_name | --gen_device_file_name) optimised+=(/dev/null) ;;
        *) case $word in
            -g) optimised+=(-generate-line-info) ;;
            -O0 | --debug_mode) ;;
            *) optimised+=("$word") ;;
        esac ;;
    esac
    previous=$word
done

trap 'kill "$second" 2> /dev/null || true; rm -f "$ptx.optimised"' EXIT
# Its warnings would only repeat those of the first.
"$WARPBOOK_CICC" "${optimised[@]}" > /dev/null 2>&1 &
second=$!
"$WARPBOOK_CICC" "$@"
if wait "$second"; then
    { echo '.pragma "warpbook optimised";'; cat "$ptx.optimised"; } >> "$ptx"
fi
