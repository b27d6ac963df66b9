test_env = environment({
  'GST_PLUGIN_PATH': plugin_dir,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-warnings',
})

# Debian's pkg-config file for OpenCV comes only with the whole of it.
opencv_headers = '/usr/include/opencv4'
opencv_libraries = [cpp.find_library('opencv_core', required: false), cpp.find_library('opencv_imgproc', required: false)]
opencv_dep = dependency('opencv5', include_type: 'system', required: false)
if not opencv_dep.found() and opencv_libraries[0].found() and opencv_libraries[1].found() and fs.is_dir(opencv_headers)
  opencv_dep = declare_dependency(compile_args: '-isystem' + opencv_headers, dependencies: opencv_libraries)
endif

# For the programs' own sources. The references, which have the long loops, are in libraries.
quick_to_compile = ['optimization=0']

subdir('support')
subdir('clcore')
subdir('pixels')
subdir('pipelines')
subdir('custom')
