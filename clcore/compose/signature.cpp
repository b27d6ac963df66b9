// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/signature.hpp"

#include <algorithm>
#include <stdexcept>

#include "clcore/text.hpp"

namespace clcore {
namespace {

std::string declaration(const Signature::Other &other, const char *pointer_qualifier) {
  using enum Signature::Kind;
  if (other.kind == kValue) return cat(other.type, " ", other.name);
  if (other.kind == kTable) return cat("global const ", other.type, " *", pointer_qualifier, other.name);
  return cat(other.kind == kLocalScratch ? "local " : "global ", other.type, " *", other.name);
}

}  // namespace

Signature::Frame &Signature::frame(FrameParameter parameter) {
  const auto found = std::ranges::find(frames, parameter, &Frame::parameter);
  if (found == frames.end()) throw std::logic_error(cat("the kernel does not take the frame \"", parameter.name, "\""));
  return *found;
}

std::string Signature::add(Other other) {
  std::string expression = "args." + other.name;
  const auto found = std::ranges::find(others, other.name, &Other::name);
  if (found == others.end())
    others.push_back(std::move(other));
  else if (found->kind != other.kind || found->type != other.type)
    throw std::logic_error(cat("the kernel has two parameters named \"", other.name, "\""));
  return expression;
}

std::string Signature::arguments_type() const {
  std::string text = "typedef struct {\n";
  for (const Frame &frame : frames) text += cat("  Frame ", frame.parameter.name, ";\n");
  for (const Other &other : others) text += cat("  ", declaration(other, ""), ";\n");
  for (const std::string &variable : variables) text += cat("  ", variable, ";\n");
  return text + "} Arguments;\n";
}

std::string Signature::kernel(const std::string &name, const std::string &statements) const {
  std::vector<std::string> parameters, values;
  for (const auto &[parameter, format, alignment] : frames) {
    std::vector<std::string> planes(kMostPlanes, "0");
    for (size_t p = 0; p < format->planes.size(); p++) {
      planes[p] = cat(parameter.name, p);
      parameters.push_back(cat(parameter == kOut ? "global uchar *" : "global const uchar *restrict ", planes[p]));
    }
    parameters.push_back(cat("FrameLayout ", parameter.name, "_layout"));
    values.push_back(call("FRAME", cat(parameter.name, "_layout"), join(planes)));
  }
  for (const Other &other : others) {
    parameters.push_back(declaration(other, "restrict "));
    values.push_back(other.name);
  }
  return cat("\nkernel void ", name, "(", join(parameters), ") {\n  const Arguments args = {", join(values), "};\n",
             statements, "}\n");
}

std::vector<size_t> Signature::argument_sizes() const {
  std::vector<size_t> sizes;
  for (const Frame &frame : frames) {
    sizes.insert(sizes.end(), frame.format->planes.size(), sizeof(void *));
    sizes.push_back(sizeof(FrameLayout));
  }
  for (const Other &other : others) sizes.push_back(other.bytes);
  return sizes;
}

}  // namespace clcore
