test_env = environment({
  'GST_PLUGIN_PATH': plugin_dir,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-warnings',
})

subdir('support')
subdir('clcore')
subdir('pixels')
subdir('pipelines')
subdir('bench')
