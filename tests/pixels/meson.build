pixel_cases = static_library('pixel-cases', 'cases.cpp', 'sweep.cpp', dependencies: test_support_dep)

pixels_test = executable('pixels-test',
  'accuracy_test.cpp', 'caps_test.cpp', 'convert_test.cpp', 'debayer_test.cpp', 'deinterlace_test.cpp',
  'depth_test.cpp', 'filters_test.cpp', 'geometry_test.cpp', 'inputs_test.cpp', 'integers_test.cpp', 'kernel_test.cpp',
  'layout_test.cpp', 'light_test.cpp', 'regions_test.cpp', 'scale_test.cpp', 'stock_test.cpp', 'values_test.cpp',
  'vision_test.cpp',
  link_with: pixel_cases,
  cpp_pch: pch_folder / 'tests.hpp',
  override_options: quick_to_compile,
  dependencies: [test_support_dep, clvideo_dep.partial_dependency(includes: true, compile_args: true)])

pixel_test_options = {'suite': 'pixels', 'depends': clvideo_plugin, 'timeout': 600}

# Compiling a kernel keeps only one core busy.
pixel_shards = 4
foreach shard : range(pixel_shards)
  shard_env = test_env
  shard_env.set('GTEST_TOTAL_SHARDS', pixel_shards.to_string())
  shard_env.set('GTEST_SHARD_INDEX', shard.to_string())
  test('pixels-@0@'.format(shard), pixels_test, env: shard_env, kwargs: pixel_test_options)
endforeach

gpu_test_options = pixel_test_options + {'suite': ['pixels', 'gpu-schedule']}
gpu_schedule_env = test_env
gpu_schedule_env.set('GST_CL_SCHEDULE', 'gpu')
test('pixels-gpu-schedule-large', pixels_test, args: '--gtest_filter=*.LargeFrames/*:Median.Joins*:Interlacing.Nothing*', env: gpu_schedule_env,
  kwargs: gpu_test_options)
gpu_small_env = gpu_schedule_env
gpu_small_env.set('CLVIDEO_TEST_SWEEP', 'small')
test('pixels-gpu-schedule', pixels_test, env: gpu_small_env, priority: 1, kwargs: gpu_test_options)

oracle_test_options = pixel_test_options + {'suite': ['pixels', 'oracles']}

zimg_dep = dependency('zimg', include_type: 'system', required: false)
if zimg_dep.found()
  zimg_test = executable('zimg-test', 'zimg_test.cpp', link_with: pixel_cases, dependencies: [test_support_dep, zimg_dep])
  test('pixels-zimg', zimg_test, env: test_env, kwargs: oracle_test_options)
endif

if opencv_dep.found()
  opencv_test = executable('opencv-test', 'opencv_test.cpp',
    link_with: pixel_cases,
    dependencies: [test_support_dep, opencv_dep])
  test('pixels-opencv', opencv_test, env: test_env, kwargs: oracle_test_options)
endif
