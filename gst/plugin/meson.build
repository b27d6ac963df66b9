plugin_dir = meson.current_build_dir()
clvideo_plugin = shared_library('gstclvideo', 'plugin.cpp',
  cpp_args: [
    '-DPACKAGE="@0@"'.format(meson.project_name()),
    '-DVERSION="@0@"'.format(meson.project_version()),
    '-DPACKAGE_NAME="@0@"'.format(get_option('package-name')),
    '-DPACKAGE_ORIGIN="@0@"'.format(get_option('package-origin'))],
  dependencies: clvideo_dep,
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..')
