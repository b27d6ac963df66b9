add_languages('c', native: false)

own_frames = executable('own-frames', 'own_frames.c', dependencies: clvideo_dep, c_args: '-std=c23')
own_kernel = executable('own-kernel', 'own_kernel.cpp', dependencies: clvideo_dep)
transcode = executable('transcode', 'transcode.cpp', dependencies: gst_dep)

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
