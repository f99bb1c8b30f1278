#!/usr/bin/env bash
# Exports a piece of the default world in both forms of GLB, validates them, and opens them in Blender.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

work=$root/build/importers
sward=${1:-$root/build/bin/sward}
# shellcheck disable=SC2119  # Neither takes this script's argument.
if (($# == 0)); then
    need_product
    configure_release
    compile "$root/build" sward
fi
need importers
command -v npm >/dev/null || need npm
mkdir -p "$work"
[[ -d $work/node_modules ]] || quietly npm install --prefix "$work" --no-audit --no-fund gltf-validator@2.0.0-dev.3.10

region=0,0,12,12
"$sward" scatter --region $region --out "$work/instanced.glb" >"$work/counts.json"
"$sward" scatter --region $region --out "$work/baked.glb" --bake >/dev/null

say "The Khronos validator"
NODE_PATH=$work/node_modules node "$root/tests/importers/validate.js" "$work"/{instanced,baked}.glb
say Blender
blender --background --factory-startup --python-exit-code 1 --python "$root/tests/importers/count_in_blender.py" -- "$work"
