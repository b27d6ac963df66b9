fs = import('fs')
embedded = []
# Each file becomes a string in kernels/embedded.hpp: median/keys.cl is kernels::median_keys.
foreach file : [
  'canny.cl',
  'colour.cl',
  'deinterlace.cl',
  'frames.cl',
  'light.cl',
  'median/keys.cl',
  'median/select.cl',
  'median/slice.cl',
  'median/slices.cl',
  'primitives/common.cl',
  'primitives/cpu.cl',
  'primitives/cpu_access.cl',
  'primitives/cpu_blocks.cl',
  'primitives/fixed_point.cl',
  'primitives/floats.cl',
  'primitives/gpu.cl',
  'primitives/gpu_access.cl',
  'primitives/gpu_blocks.cl',
  'primitives/instructions.cl',
  'primitives/powers.cl',
  'primitives/products.cl',
  'primitives/transpose.cl',
  'separable/gathered_columns.cl',
  'separable/lines.cl',
  'separable/opacity.cl',
  'separable/rows.cl',
  'separable/strips.cl',
  'separable/transposed_columns.cl',
  'shared/arguments.h',
  'shared/canny_tile.h',
  'shared/filter_table.h',
  'shared/pq.h',
  'shared/srgb.h',
  'sobel.cl',
  'unpack/palette.cl',
  'unpack/tiles.cl',
]
  name = file.split('.')[0].underscorify()
  embedded += 'inline constexpr std::string_view @0@ = R"opencl('.format(name) + fs.read(file) + ')opencl";'
endforeach
configure_file(input: 'embedded.hpp.in', output: 'embedded.hpp', configuration: {'SOURCES': '\n'.join(embedded)})
