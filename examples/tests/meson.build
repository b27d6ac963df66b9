# The first Python on the path is often a private one that lacks the distribution's modules.
python = disabler()
imports = 'import gi, numpy, importlib.util; assert importlib.util.find_spec("gi.overrides.Gst")'
foreach name : ['python3', '/usr/bin/python3']
  candidate = find_program(name, required: false)
  if candidate.found() and run_command(candidate, '-c', imports, check: false).returncode() == 0
    python = candidate
    break
  endif
endforeach
if is_disabler(python)
  warning('The examples will not be tested: no Python has the modules gi and numpy, and GStreamer\'s overrides')
endif

examples_env = environment({
  'EXAMPLES_BUILD_DIR': meson.current_build_dir() / '..',
  'GST_PLUGIN_PATH': plugin_dir,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-warnings',
  'PYTHONDONTWRITEBYTECODE': '1',
})
examples_env.prepend('PYTHONPATH', meson.current_source_dir() / '..')
examples_env.prepend('PKG_CONFIG_PATH', meson.global_build_root() / 'meson-uninstalled')
examples_env.prepend('CPATH', meson.project_source_root() / 'gst/include')
foreach variable : ['LIBRARY_PATH', 'LD_LIBRARY_PATH']
  examples_env.prepend(variable, plugin_dir / '..')
endforeach

foreach name, suites : {'own_kernel': ['small'], 'transcode': [], 'arrays': [], 'python_host': [], 'recipes': [],
  'footage': [], 'own_frames': [], 'batch': [], 'kernels': []}
  programs = name == 'own_frames' ? [own_frames] : [own_kernel, transcode]
  test('example-' + name.replace('_', '-'), python, args: [files('test_' + name + '.py'), '-v'],
    env: examples_env, depends: [programs, clvideo_plugin], suite: ['examples'] + suites, timeout: 300)
endforeach
