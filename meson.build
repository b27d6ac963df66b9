project('gst-clvideo', 'cpp',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['warning_level=2', 'buildtype=debugoptimized', 'b_pch=false'])

cpp = meson.get_compiler('cpp')
# A cross file may lower it, since cross compilers come later.
oldest_gcc = meson.get_external_property('oldest_gcc', '16')
if cpp.get_id() == 'gcc' and cpp.version().version_compare('<' + oldest_gcc)
  error('This is GCC @0@, and GCC @1@ or later is needed. Put it first in PATH, or name it in CXX and CC.'.format(
    cpp.version(), oldest_gcc))
endif
# Debian 12's Meson does not know this standard as a value of cpp_std.
add_project_arguments('--std=c++23', language: 'cpp')
add_project_arguments('-DCL_TARGET_OPENCL_VERSION=120', '-Wno-missing-field-initializers', language: 'cpp')

root_include = include_directories('.')
# Parsing headers is half of a build's time. tools/test turns these on.
pch_folder = meson.current_source_dir() / 'tools/pch'
add_project_arguments(get_option('b_pch') ? ['-idirafter' + pch_folder] : [], language: 'cpp')
glib_dep = dependency('glib-2.0', include_type: 'system')
gst_dep = dependency('gstreamer-video-1.0', version: '>= 1.22', include_type: 'system')
opencl_dep = dependency('OpenCL', include_type: 'system')

subdir('kernels')
subdir('clcore')
subdir('gst')

if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
endif
gtest_dep = dependency('gtest', main: true, include_type: 'system',
  required: get_option('tests').disable_auto_if(meson.is_subproject()))
if gtest_dep.found()
  subdir('tests')
  subdir('bench')
endif
