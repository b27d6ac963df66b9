test_layer = shared_library('test-layer', 'layer/integrated.cpp', 'layer/layer.cpp', 'layer/pretend.cpp',
  dependencies: [opencl_dep, dependency('threads'), dependency('dl')])
aborting_driver = shared_module('aborting-driver', 'layer/aborting_driver.cpp')

pipeline_deps = [clvideo_dep, test_support_dep]
foreach name : ['gio-2.0', 'gstreamer-allocators-1.0', 'gstreamer-app-1.0', 'gstreamer-controller-1.0']
  pipeline_deps += dependency(name, include_type: 'system')
endforeach
pipeline_common = static_library('pipelines-common', 'common/pipeline.cpp', 'common/process.cpp', 'common/subjects.cpp',
  dependencies: pipeline_deps)

pipeline_programs = {}
foreach name, sources : {
  'core': ['core/main.cpp', 'core/api_test.cpp', 'core/frames_test.cpp', 'core/places_test.cpp',
           'core/properties_test.cpp', 'core/refusals_test.cpp', 'core/streams_test.cpp'],
  'driver': ['driver/main.cpp', 'driver/devices_test.cpp', 'driver/faults_test.cpp'],
  'system': ['system/main.cpp', 'system/host_test.cpp', 'system/neighbours_test.cpp', 'system/processes_test.cpp'],
  'child': ['system/child.cpp'],
  'host': ['system/host.cpp'],
  'soak': ['soak.cpp'],
}
  pipeline_programs += {name: executable('pipelines-' + name, sources,
    cpp_pch: sources.length() > 3 ? pch_folder / 'tests.hpp' : [],
    override_options: quick_to_compile, link_with: [pipeline_common, test_layer], dependencies: pipeline_deps)}
endforeach

# The suites `small` and `layered` suit sanitizers, and `small` suits Oclgrind too. The longest starts first.
# A `variant` has one half of core-delayed-gpu-schedule's settings.
foreach name, run : {
  'core': {'suite': 'small'},
  'core-gpu-schedule': {'suite': ['small', 'variant'], 'env': {'GST_CL_SCHEDULE': 'gpu'}},
  'core-delayed': {'suite': ['layered', 'variant'], 'env': {'CLVIDEO_TEST_DELAY_MS': '1'}},
  'core-delayed-gpu-schedule': {'suite': 'layered', 'env': {'CLVIDEO_TEST_DELAY_MS': '1', 'GST_CL_SCHEDULE': 'gpu'}},
  'driver': {'suite': 'layered', 'priority': 1},
  'system': {'priority': 1, 'depends': [aborting_driver, pipeline_programs['child'], pipeline_programs['host']]},
  'soak-long': {'args': ['--frames=20000', '--seek-every=500', '--resize-every=330']},
  'soak-vision': {'args': ['--vision', '--frames=5000', '--seek-every=500', '--resize-every=330']},
  'soak-many': {'args': ['--frames=150', '--pipelines=32', '--seek-every=20', '--resize-every=13']},
  'soak-large': {'args': ['--frames=150', '--width=1280', '--height=720']},
  'soak-large-gpu-schedule': {'args': ['--frames=150', '--width=1280', '--height=720'], 'env': {'GST_CL_SCHEDULE': 'gpu'}},
}
  run_env = test_env
  foreach variable, value : run.get('env', {})
    run_env.set(variable, value)
  endforeach
  test('pipelines-' + name, pipeline_programs[name.split('-')[0]], args: run.get('args', []), env: run_env,
    depends: [clvideo_plugin, run.get('depends', [])], timeout: 600,
    suite: ['pipelines', run.get('suite', []), name.endswith('gpu-schedule') ? 'gpu-schedule' : []],
    priority: run.get('priority', 0))
endforeach

test('pipelines-exports', find_program('check-exports'),
  args: [clvideo_library, files('../../gst/include/gst/clvideo/clvideo.h')], suite: 'pipelines')
