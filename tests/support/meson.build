test_support_deps = [gst_dep, gtest_dep, dependency('gstreamer-check-1.0', include_type: 'system')]
# The sanitizer is for the product. With it, the tests and their references take twice as long to build and to run.
if get_option('b_sanitize').contains('address')
  test_support_deps += declare_dependency(compile_args: '-fno-sanitize=all')
endif

test_support_dep = declare_dependency(
  link_with: static_library('test-support',
    'bayer.cpp', 'buffers.cpp', 'colour.cpp', 'compare.cpp', 'deinterlacing.cpp', 'filters.cpp', 'formats.cpp',
    'harness.cpp', 'launch.cpp', 'light.cpp', 'picture.cpp', 'resampling.cpp', 'vision.cpp',
    cpp_pch: pch_folder / 'tests.hpp', dependencies: test_support_deps),
  include_directories: root_include,
  dependencies: test_support_deps)
