// SPDX-License-Identifier: LGPL-2.1-or-later
// Fills PoCL's cache folder for precompile_for_pocl(), by launching each kernel of a program with nothing to do.
//
//   precompile DEVICE ARGUMENT_SIZE... <SOURCE
#include <csignal>
#include <iostream>
#include <iterator>

#include "clcore/device/context.hpp"
#include "clcore/device/devices.hpp"

int main(int argc, char **argv) try {
  if (argc < 2) throw std::invalid_argument("usage: precompile DEVICE ARGUMENT_SIZE... <SOURCE");
  std::signal(SIGCHLD, SIG_DFL);  // PoCL waits for the linker.
  const auto context = clcore::Context::shared(clcore::choose_device(argv[1]));
  std::vector<cl::Kernel> kernels;
  context->program({std::istreambuf_iterator<char>(std::cin), {}}).createKernels(&kernels);
  const cl::CommandQueue &queue = context->queues.compute;
  for (cl::Kernel &kernel : kernels) {
    for (int index = 0; index < argc - 2; index++) {
      const std::vector<std::byte> zeros(std::stoul(argv[2 + index]));
      kernel.setArg(index, zeros.size(), zeros.data());
    }
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1, 1}, {1, 1});
  }
  queue.finish();
} catch (const std::exception &) {
  std::cerr << clcore::current_error().what() << '\n';
  return 1;
}
