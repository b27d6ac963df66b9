// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/error.hpp"

#include <map>

#include "clcore/device/opencl.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

std::string status_name(cl_int status) {
#define NAMED(status) \
  {                   \
    status, #status   \
  }
  const std::map<cl_int, const char *> names = {
      NAMED(CL_DEVICE_NOT_AVAILABLE),    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      NAMED(CL_OUT_OF_RESOURCES),        NAMED(CL_OUT_OF_HOST_MEMORY),
      NAMED(CL_BUILD_PROGRAM_FAILURE),   NAMED(CL_MAP_FAILURE),
      NAMED(CL_INVALID_VALUE),           NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      NAMED(CL_INVALID_DEVICE),          NAMED(CL_INVALID_CONTEXT),
      NAMED(CL_INVALID_COMMAND_QUEUE),   NAMED(CL_INVALID_MEM_OBJECT),
      NAMED(CL_INVALID_WORK_GROUP_SIZE), NAMED(CL_INVALID_EVENT),
      NAMED(CL_INVALID_OPERATION),       NAMED(CL_INVALID_BUFFER_SIZE)};
#undef NAMED
  const auto found = names.find(status);
  return cat(found == names.end() ? "error" : found->second, " (", status, ")");
}

Error from_opencl(const cl::Error &error, std::string detail = {}) {
  const cl_int status = error.err();
  const std::string message = cat(error.what(), " failed with ", status_name(status));
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE)
    return {Error::Kind::kNoMemory, "The OpenCL device's memory is too small: " + message};
  return {Error::Kind::kDriver, "OpenCL: " + message, std::move(detail)};
}

}  // namespace

Error current_error() {
  try {
    throw;
  } catch (const Error &error) {
    return error;
  } catch (const cl::BuildError &error) {
    const auto logs = error.getBuildLog();
    return from_opencl(error, logs.empty() ? "" : logs.front().second);
  } catch (const cl::Error &error) {
    return from_opencl(error);
  } catch (const std::bad_alloc &) {
    return {Error::Kind::kNoMemory, "The host's memory is too small"};
  } catch (const std::exception &error) {
    return {Error::Kind::kDriver, error.what()};
  }
}

}  // namespace clcore
