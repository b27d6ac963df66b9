// SPDX-License-Identifier: LGPL-2.1-or-later
// The values for a kernel's parameters, and the device memory that an operation keeps for itself.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "clcore/compose/parameters.hpp"
#include "clcore/video/plan.hpp"

namespace cl {
class Buffer;
}

namespace clcore {

class Context;
struct Batch;

// It may be dropped while kernels still use it.
template <class Element>
struct DeviceArray {
  std::shared_ptr<cl::Buffer> buffer;
  size_t size = 0;
};

std::shared_ptr<cl::Buffer> copy_to_device(const Context &context, std::span<const std::byte> bytes);
std::shared_ptr<cl::Buffer> zeroed_on_device(const Context &context, Batch &batch, size_t bytes);

template <class Element>
DeviceArray<Element> make_table(const Context &context, const std::vector<Element> &elements) {
  return {copy_to_device(context, std::as_bytes(std::span(elements))), elements.size()};
}

// It is all zeros for the next kernel of `batch`.
template <class Element>
DeviceArray<Element> make_scratch(const Context &context, Batch &batch, size_t size) {
  return {zeroed_on_device(context, batch, size * sizeof(Element)), size};
}

// A kernel ignores those that it does not take, so the passes of one operation can share a set.
class Arguments {
 public:
  struct LocalBytes {
    size_t count;
  };
  using Value = std::variant<std::vector<std::byte>, std::shared_ptr<cl::Buffer>, LocalBytes>;

  template <class Type>
  void set(Parameter<Type> parameter, const std::type_identity_t<Type> &value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    store(parameter.name, std::vector(bytes.begin(), bytes.end()));
  }
  template <class Element>
  void set(Table<Element> table, const DeviceArray<Element> &array) {
    store(table.name, array.buffer);
  }
  template <class Element>
  void set(Scratch<Element> scratch, const DeviceArray<Element> &array) {
    store(scratch.name, array.buffer);
  }
  // Gives each work-group `size` elements of local memory.
  template <class Element>
  void set_local(Scratch<Element> scratch, size_t size) {
    store(scratch.name, LocalBytes{size * sizeof(Element)});
  }
  // The parameters and the tables that the plan's steps declare.
  void set(const Context &context, const Plan &plan);

  // Throws if it has not been set.
  [[nodiscard]] const Value &get(const std::string &name) const;

 private:
  void store(std::string_view name, Value value) { values_.insert_or_assign(std::string(name), std::move(value)); }

  std::map<std::string, Value> values_;
};

}  // namespace clcore
