public_include = include_directories('include')
exports = meson.current_source_dir() / 'exports.map'

# GStreamer links libunwind, which exports the same _Unwind_* functions as libgcc_s. Depending on what the host program
# loaded first, the shared libstdc++ and this library can each bind to a different one, and any exception then crashes.
# A private copy of both avoids that, and lets what is installed run where the system's libstdc++ is older than the
# compiler's. Sanitizers need the shared one, whose functions they replace.
private_runtime = get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc'] : []

subdir('clvideo-helpers')

# Tests link this to define elements of their own.
clvideo_internals = static_library('clvideo-internals',
  'api/api.cpp',
  'api/context.cpp',
  'base_element.cpp',
  'buffers/buffer_layout.cpp',
  'buffers/inputs.cpp',
  'buffers/memory.cpp',
  'buffers/metas.cpp',
  'caps/caps_gate.cpp',
  'caps/colour_tags.cpp',
  'caps/negotiation.cpp',
  'caps/rules.cpp',
  'caps/sizing.cpp',
  'caps/video_caps.cpp',
  'elements/blur.cpp',
  'elements/convert.cpp',
  'elements/convert_scale.cpp',
  'elements/debayer.cpp',
  'elements/deinterlace.cpp',
  'elements/in_range.cpp',
  'elements/kernel.cpp',
  'elements/median.cpp',
  'elements/morphology.cpp',
  'elements/sobel.cpp',
  'errors.cpp',
  'kernel_text.cpp',
  'orientation.cpp',
  'properties.cpp',
  'registration.cpp',
  'stream.cpp',
  include_directories: public_include,
  implicit_include_directories: false,
  cpp_pch: pch_folder / 'gstreamer.hpp',
  dependencies: [clcore_dep, gst_dep],
  cpp_args: ['-DG_LOG_DOMAIN="clvideo"', cpp.get_supported_arguments('-Wno-deprecated-enum-enum-conversion')],
  gnu_symbol_visibility: 'inlineshidden')
clvideo_internals_dep = declare_dependency(link_with: clvideo_internals, include_directories: public_include,
  dependencies: [clcore_dep, gst_dep])

clvideo_library = shared_library('gstclvideo-1.0',
  link_whole: clvideo_internals,
  dependencies: [clcore_dep, gst_dep],
  link_args: ['-Wl,--version-script=' + exports, private_runtime],
  link_depends: [exports, clvideo_precompile],
  soversion: 0,
  install: true)
install_headers('include/gst/clvideo/clvideo.h', subdir: 'gstreamer-1.0/gst/clvideo')

clvideo_dep = declare_dependency(link_with: clvideo_library, include_directories: public_include,
  dependencies: [gst_dep, opencl_dep])
meson.override_dependency('gstreamer-clvideo-1.0', clvideo_dep)
import('pkgconfig').generate(
  name: 'gstreamer-clvideo-1.0',
  description: 'Shares OpenCL contexts and frames with the clvideo elements',
  libraries: ['-L${libdir}', '-lgstclvideo-1.0'],
  requires: ['gstreamer-video-1.0', 'OpenCL'],
  subdirs: 'gstreamer-1.0')

subdir('plugin')
