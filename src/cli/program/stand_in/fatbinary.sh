#!/usr/bin/env bash
# nvcc runs this in place of fatbinary, which packs device code into an object file. It adds the optimised PTX
# that cicc.sh made. That is labelled as for a later card, so that the device linker leaves it alone.
set -euo pipefail

optimised=
for word in "$@"; do
    case $word in
        --image3=kind=ptx,*) optimised=${word#*,file=}.optimised ;;
    esac
done

if [[ -f $optimised ]]; then
    trap 'rm -f "$optimised"' EXIT
    set -- "$@" "--image3=kind=ptx,sm=120,file=$optimised"
fi
"$WARPBOOK_TOOLKIT/bin/fatbinary" "$@"
