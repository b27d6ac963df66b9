// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/arguments.hpp"

#include "clcore/device/batch.hpp"
#include "clcore/device/context.hpp"
#include "clcore/text.hpp"

namespace clcore {

std::shared_ptr<cl::Buffer> copy_to_device(const Context &context, std::span<const std::byte> bytes) {
  return std::make_shared<cl::Buffer>(context.handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                                      const_cast<std::byte *>(bytes.data()));
}

std::shared_ptr<cl::Buffer> zeroed_on_device(const Context &context, Batch &batch, size_t bytes) {
  context.require_memory(bytes);
  auto buffer = std::make_shared<cl::Buffer>(context.handle, CL_MEM_READ_WRITE, bytes);
  batch.queues.compute.enqueueFillBuffer(*buffer, cl_uchar{0}, 0, bytes, nullptr, &batch.commands.emplace_back());
  return buffer;
}

void Arguments::set(const Context &context, const Plan &plan) {
  for (const Step &step : plan.steps) {
    if (const auto *const call = std::get_if<CallStep>(&step))
      for (const auto &[name, value] : call->parameters) set(Parameter<Float4>{name}, value);
    // A table is part of what makes two plans equal, so it never changes.
    if (const auto *const table = std::get_if<TableStep>(&step); table && !values_.contains(table->name))
      set(Table<float>{table->name}, make_table(context, table->entries));
  }
}

const Arguments::Value &Arguments::get(const std::string &name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(cat("the kernel's parameter \"", name, "\" has not been set"));
  return found->second;
}

}  // namespace clcore
