// SPDX-License-Identifier: LGPL-2.1-or-later
// Preloaded before Oclgrind, lets one thread at a time into it. OpenCL is thread-safe, but Oclgrind 21.10 is not: it
// runs kernels in whichever thread waits for them, and crashes when two do.
#include <dlfcn.h>

#include <cstdint>
#include <mutex>

namespace {

std::recursive_mutex driver_lock;

// Every argument and result of these calls is an integer or a pointer, and none takes more than ten. On the 64-bit
// calling conventions, one signature can therefore forward them all.
using Word = std::intptr_t;

}  // namespace

#define ONE_AT_A_TIME(name)                                                                              \
  extern "C" Word name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j) { \
    static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name));               \
    const std::lock_guard lock(driver_lock);                                                             \
    return next(a, b, c, d, e, f, g, h, i, j);                                                           \
  }

// clSetUserEventStatus is left out, since the thread that holds the lock may be waiting for it.
ONE_AT_A_TIME(clBuildProgram)
ONE_AT_A_TIME(clCreateBuffer)
ONE_AT_A_TIME(clCreateCommandQueue)
ONE_AT_A_TIME(clCreateContext)
ONE_AT_A_TIME(clCreateKernel)
ONE_AT_A_TIME(clCreateProgramWithSource)
ONE_AT_A_TIME(clCreateSubBuffer)
ONE_AT_A_TIME(clCreateUserEvent)
ONE_AT_A_TIME(clEnqueueCopyBuffer)
ONE_AT_A_TIME(clEnqueueFillBuffer)
ONE_AT_A_TIME(clEnqueueMapBuffer)
ONE_AT_A_TIME(clEnqueueMarkerWithWaitList)
ONE_AT_A_TIME(clEnqueueNDRangeKernel)
ONE_AT_A_TIME(clEnqueueNativeKernel)
ONE_AT_A_TIME(clEnqueueReadBuffer)
ONE_AT_A_TIME(clEnqueueUnmapMemObject)
ONE_AT_A_TIME(clEnqueueWriteBuffer)
ONE_AT_A_TIME(clFinish)
ONE_AT_A_TIME(clFlush)
ONE_AT_A_TIME(clGetEventInfo)
ONE_AT_A_TIME(clGetPlatformIDs)
ONE_AT_A_TIME(clReleaseCommandQueue)
ONE_AT_A_TIME(clReleaseContext)
ONE_AT_A_TIME(clReleaseEvent)
ONE_AT_A_TIME(clReleaseKernel)
ONE_AT_A_TIME(clReleaseMemObject)
ONE_AT_A_TIME(clReleaseProgram)
ONE_AT_A_TIME(clRetainCommandQueue)
ONE_AT_A_TIME(clRetainContext)
ONE_AT_A_TIME(clRetainEvent)
ONE_AT_A_TIME(clRetainKernel)
ONE_AT_A_TIME(clRetainMemObject)
ONE_AT_A_TIME(clRetainProgram)
ONE_AT_A_TIME(clSetKernelArg)
ONE_AT_A_TIME(clWaitForEvents)
