# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Sourced by the scripts in this folder.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck disable=SC2034 # the scripts that source this file read it
demo_filters='clcvtcolor ! video/x-raw,format=RGBA ! clmedian ! clsobel'

die() {
  echo "error: $*" >&2
  exit 1
}

# build NAME [MESON_OPTION...]: configures build-NAME if it is new, and compiles it. Leaves its path in $build_dir.
build() {
  build_dir=$root/build-$1
  shift
  if [ ! -e "$build_dir/build.ninja" ]; then
    local log
    log=$(meson setup "$build_dir" "$root" "$@" 2>&1) || die "meson setup failed:"$'\n'"$log"
  fi
  echo "Building in $build_dir"
  local progress=()
  [ -t 1 ] || progress=(--quiet)
  ninja -C "$build_dir" "${progress[@]}"
}

# build_tests NAME [MESON_OPTION...]: the kernels are compiled at run time, so -O1 costs little and builds sooner.
build_tests() {
  build "$1" -Dtests=enabled -Dexamples=enabled -Doptimization=1 -Ddebug=false "${@:2}"
}

# Builds the plugin and the examples, and lets GStreamer find that plugin.
build_product() {
  "$root/tools/install-packages" build media
  build demo -Dbuildtype=release -Dtests=disabled -Dexamples=enabled
  export GST_PLUGIN_PATH=$build_dir/gst/plugin GST_REGISTRY=$build_dir/registry.bin
  unset GST_PLUGIN_PATH_1_0 GST_REGISTRY_1_0
}
