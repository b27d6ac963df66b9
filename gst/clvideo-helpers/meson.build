# The library finds this folder beside itself.
clvideo_precompile = executable('precompile', 'precompile.cpp',
  dependencies: clcore_dep,
  link_args: private_runtime,
  install: true,
  install_dir: get_option('libdir') / 'clvideo-helpers')
