if not cpp.has_header('CL/opencl.hpp', dependencies: opencl_dep)
  error('CL/opencl.hpp is missing: install opencl-clhpp-headers')
endif

clcore_dependencies = [glib_dep, opencl_dep, dependency('threads')]
clcore = static_library('clcore',
  'bands.cpp',
  'compose/access.cpp',
  'compose/fixed_point.cpp',
  'compose/kernel.cpp',
  'compose/pixels.cpp',
  'compose/source.cpp',
  'device/context.cpp',
  'device/devices.cpp',
  'device/host_pages.cpp',
  'device/memory.cpp',
  'device/parallel_copy.cpp',
  'device/pocl_workers.cpp',
  'device/waiting.cpp',
  'error.cpp',
  'frame.cpp',
  'operations/convert.cpp',
  'operations/median.cpp',
  'operations/median_by_network.cpp',
  'operations/median_by_slices.cpp',
  'operations/scale.cpp',
  'operations/scale_table.cpp',
  'operations/sobel.cpp',
  'runner.cpp',
  'video/affine.cpp',
  'video/format.cpp',
  'video/format_table.cpp',
  'video/median_network.cpp',
  'video/plan.cpp',
  'video/resampling.cpp',
  include_directories: root_include,
  dependencies: clcore_dependencies,
  gnu_symbol_visibility: 'inlineshidden')
clcore_dep = declare_dependency(link_with: clcore, include_directories: root_include, dependencies: clcore_dependencies)
