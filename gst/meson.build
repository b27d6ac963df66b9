subdir('clvideo-helpers')

public_include = include_directories('include')
exports = meson.current_source_dir() / 'exports.map'

# GStreamer links libunwind, which exports the same _Unwind_* functions as libgcc_s. Depending on what the host program
# loaded first, the shared libstdc++ and this library can each bind to a different one, and any exception then crashes.
# A private copy of both avoids that. Sanitizers need the shared libstdc++, whose functions they replace.
private_runtime = get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc'] : []

clvideo_library = shared_library('gstclvideo-1.0',
  'api.cpp',
  'base_element.cpp',
  'buffer_layout.cpp',
  'caps_gate.cpp',
  'colour_tags.cpp',
  'context.cpp',
  'elements/convert.cpp',
  'elements/median.cpp',
  'elements/sobel.cpp',
  'errors.cpp',
  'memory.cpp',
  'metas.cpp',
  'negotiation.cpp',
  'properties.cpp',
  'registration.cpp',
  'sizing.cpp',
  'stream.cpp',
  'video_caps.cpp',
  include_directories: public_include,
  implicit_include_directories: false,
  dependencies: [clcore_dep, gst_dep],
  cpp_args: ['-DG_LOG_DOMAIN="clvideo"', cpp.get_supported_arguments('-Wno-deprecated-enum-enum-conversion')],
  gnu_symbol_visibility: 'inlineshidden',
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
