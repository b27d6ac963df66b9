clvideo_dep = declare_dependency(include_directories: include_directories('include'), dependencies: [gst_dep, opencl_dep])
clvideo_plugin = []
plugin_dir = meson.current_build_dir() / 'plugin'
