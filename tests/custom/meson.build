# The program has its own copy of the library, so it runs without the plugin.
custom_test = executable('custom-test', 'elements.cpp', 'elements_test.cpp', 'reuse_test.cpp',
  cpp_args: cpp.get_supported_arguments('-Wno-deprecated-enum-enum-conversion'),
  dependencies: [clvideo_internals_dep, test_support_dep])
foreach name, schedule : {'custom': '', 'custom-gpu-schedule': 'gpu'}
  custom_env = environment({'GST_REGISTRY': meson.current_build_dir() / 'registry.bin', 'G_DEBUG': 'fatal-warnings'})
  if schedule != ''
    custom_env.set('GST_CL_SCHEDULE', schedule)
  endif
  test(name, custom_test, env: custom_env, timeout: 600, suite: ['custom', 'small', schedule != '' ? 'gpu-schedule' : []])
endforeach
