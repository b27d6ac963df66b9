project('gst-clvideo', 'cpp',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'buildtype=debugoptimized', 'b_pch=false'])

cpp = meson.get_compiler('cpp')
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
