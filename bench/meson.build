bench_sources = files('chart.cpp', 'content.cpp', 'device.cpp', 'elements.cpp', 'host.cpp', 'main.cpp', 'measure.cpp',
  'peer_npp.cpp', 'pipeline.cpp', 'report.cpp', 'results.cpp', 'row.cpp', 'supervisor.cpp', 'table.cpp')
bench_deps = [clvideo_dep, clcore_dep, dependency('dl'), dependency('threads')]
bench_args = []
bench_versions = ['gst-clvideo ' + meson.project_version()]

if opencv_dep.found()
  bench_sources += files('peer_opencv.cpp')
  bench_deps += opencv_dep
  bench_args += '-DOPENCV_PEER'
  opencv_numbers = []
  foreach part : ['MAJOR', 'MINOR']
    opencv_numbers += cpp.get_define('CV_VERSION_' + part, prefix: '#include <opencv2/core/version.hpp>',
      dependencies: opencv_dep)
  endforeach
  bench_versions += 'OpenCV ' + '.'.join(opencv_numbers)
endif

swscale = dependency('libswscale', version: '>= 6.1', include_type: 'system', required: false)
if swscale.found()
  bench_sources += files('peer_swscale.cpp')
  bench_deps += [swscale, dependency('libavutil', include_type: 'system')]
  bench_args += '-DSWSCALE_PEER'
  bench_versions += 'libswscale ' + swscale.version()
endif

avfilter = dependency('libavfilter', include_type: 'system', required: false)
if avfilter.found()
  bench_sources += files('peer_avfilter.cpp')
  bench_deps += [avfilter, dependency('libavutil', include_type: 'system')]
  bench_args += '-DAVFILTER_PEER'
  bench_versions += 'libavfilter ' + avfilter.version()
endif

libyuv = cpp.find_library('yuv', has_headers: 'libyuv.h', required: false)
if libyuv.found() and cpp.has_header_symbol('libyuv.h', 'libyuv::ABGRToJ400')
  bench_sources += files('peer_libyuv.cpp')
  bench_deps += libyuv
  bench_args += '-DLIBYUV_PEER'
  bench_versions += 'libyuv ' + cpp.get_define('LIBYUV_VERSION', prefix: '#include <libyuv/version.h>')
endif

zimg = dependency('zimg', include_type: 'system', required: false)
if zimg.found()
  bench_sources += files('peer_zimg.cpp')
  bench_deps += zimg
  bench_args += '-DZIMG_PEER'
  bench_versions += 'zimg ' + zimg.version()
endif

clvideo_bench = executable('clvideo-bench', bench_sources,
  cpp_args: [bench_args, '-DVERSIONS="@0@"'.format(', '.join(bench_versions))],
  include_directories: root_include,
  dependencies: bench_deps,
  build_by_default: false)

clvideo_changes = executable('clvideo-changes', 'changes.cpp',
  include_directories: root_include,
  dependencies: [clvideo_dep, dependency('gstreamer-check-1.0', include_type: 'system')],
  build_by_default: false)

benchmark('changes', clvideo_changes, timeout: 300, verbose: true)
benchmark('headline', clvideo_bench, args: ['--sections', 'headline'], timeout: 300, verbose: true)
