#include "filter/user/kernel.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "filter/canny/canny.hpp"
#include "filter/user/launcher.hpp"
#include "filter/user/runner.hpp"
#include "image/convert.hpp"

namespace edgelight::user {
namespace {

std::vector<std::string> names_of(const std::vector<Signature>& signatures,
                                  const std::string& file) {
  if (signatures.empty())
    fail("{}: it has no kernel, which starts as in `kernel void NAME(`", file);
  return signatures | std::views::transform(&Signature::name) | std::ranges::to<std::vector>();
}

std::size_t index_of(const std::string& name, const std::vector<std::string>& names,
                     const std::string& file) {
  if (name.empty() && names.size() > 1) {
    fail("{0}: it has the kernels {1}; choose one, as in {0}:{2}", file, fmt::join(names, ", "),
         names[0]);
  }
  const auto found = name.empty() ? names.begin() : std::ranges::find(names, name);
  if (found == names.end())
    fail("{}: it has no kernel '{}', only {}", file, name, fmt::join(names, ", "));
  return found - names.begin();
}

bool is_right(ImageView source, const Parameters& parameters, Output output, ImageView found) {
  if (output != kernel_output) return canny::type().is_right(source, parameters, output, found);
  Image opaque = to_rgba(source);
  for (std::size_t at = 3; at < opaque.bytes().size(); at += 4) opaque.bytes()[at] = 255;
  return same_pixels(opaque.view(), found);
}

FilterType declare(const Kernel& kernel) {
  const FilterType& canny = canny::type();
  const bool takes_edges = kernel.takes(Binding::Gets::edges);
  FilterType type = takes_edges ? canny : FilterType{"", canny.parameters, {}, {}};
  std::erase_if(type.outputs, [](const DeclaredOutput& one) { return one.name == curves_output; });
  type.label = kernel.signature.name;
  Dependencies dependencies = takes_edges ? canny.outputs.back().depends_on : Dependencies{};
  for (const Binding& binding : kernel.bindings) {
    if (!binding.slider) continue;
    type.parameters.push_back(*binding.slider);
    dependencies.push_back(binding.slider->name);
  }
  type.outputs.push_back({kernel_output, dependencies});
  type.make = [&kernel](Kernels& kernels) { return make_runner(kernel, kernels); };
  type.is_right = is_right;
  type.foreign = {.name = kernel.source.name,
                  .build = [&kernel](Kernels& kernels) { build(kernel, kernels); },
                  .inputs = takes_edges ? std::vector{canny.result()} : std::vector<Output>{}};
  return type;
}

}  // namespace

std::vector<std::string> kernel_names_in(const KernelSource& source) {
  return names_of(signatures_in(tokens_of(source.text)), source.name);
}

Kernel::Kernel(KernelSource text, const std::string& name) : source(std::move(text)) {
  const Tokens tokens = tokens_of(source.text);
  const std::vector<Signature> all = signatures_in(tokens);
  names = names_of(all, source.name);
  signature =
      all.at(index_of(name, names, source.files.empty() ? source.name : source.files[0].string()));
  bindings = bindings_of(signature, tokens.notes);
  type = declare(*this);
}

bool Kernel::takes(Binding::Gets what) const {
  return std::ranges::contains(bindings, what, &Binding::gets);
}

}  // namespace edgelight::user
