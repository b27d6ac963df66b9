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

# configure NAME [MESON_OPTION...]: sets up the folder build-NAME if it is new, and leaves its path in $build_dir.
configure() {
  build_dir=$root/build-$1
  shift
  [ ! -e "$build_dir/build.ninja" ] || return 0
  local log
  log=$(meson setup "$build_dir" "$root" "$@" 2>&1) || die "meson setup failed:"$'\n'"$log"
}

# The kernels are compiled at run time, so -O1 costs the tests little, and builds sooner.
configure_tests() {
  configure "$1" -Dtests=enabled -Dexamples=enabled -Doptimization=1 -Ddebug=false -Db_pch=true "${@:2}"
}

# compile TARGET...
compile() {
  echo "Building in $build_dir"
  local progress=()
  [ -t 1 ] || progress=(--quiet)
  ninja -C "$build_dir" "${progress[@]}" "$@"
}

# Builds the plugin and the examples, and lets GStreamer find that plugin.
build_product() {
  "$root/tools/install-packages" build media
  configure demo -Dbuildtype=release -Dtests=disabled -Dexamples=enabled
  compile all
  export GST_PLUGIN_PATH=$build_dir/gst/plugin GST_REGISTRY=$build_dir/registry.bin
  unset GST_PLUGIN_PATH_1_0 GST_REGISTRY_1_0
}
