fs = import('fs')
embedded = []
foreach name : [
  'access', 'blocks', 'canny', 'colour', 'fixed', 'frame', 'lanes', 'median', 'samples', 'scale', 'slices', 'sobel',
]
  embedded += 'inline constexpr std::string_view @0@ = R"opencl('.format(name) + fs.read(name + '.cl') + ')opencl";'
endforeach
configure_file(input: 'embedded.hpp.in', output: 'embedded.hpp', configuration: {'SOURCES': '\n'.join(embedded)})
