# The first Python on the path is often a private one that lacks the distribution's modules.
python = disabler()
foreach name : ['python3', '/usr/bin/python3']
  candidate = find_program(name, required: false)
  if candidate.found() and run_command(candidate, '-c', 'import gi, numpy', check: false).returncode() == 0
    python = candidate
    break
  endif
endforeach
if is_disabler(python)
  warning('The examples will not be tested: no Python has the modules gi and numpy')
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
  'footage': []}
  test('example-' + name.replace('_', '-'), python, args: [files('test_' + name + '.py'), '-v'],
    env: examples_env, depends: [own_kernel, transcode, clvideo_plugin], suite: ['examples'] + suites, timeout: 300)
endforeach
