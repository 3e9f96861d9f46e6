#include "compute/kernels.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/arithmetic.hpp"
#include "base/embedded.hpp"
#include "compute/program_cache.hpp"
#include "compute/settings.hpp"

namespace edgelight {

template <>
inline constexpr auto names<KernelName> =
    std::array{"classify",         "link",    "paint",      "smooth", "draw_stage",
               "count_magnitudes", "inspect", "copy_source"};

namespace {

/// A kernel's files, and which parts of a Variant they look at.
struct Recipe {
  std::vector<const char*> files;
  bool by_block = false;
  bool uses_source = false;
  bool uses_gradient = false;
  bool scalar_lanes = false;
};

Recipe recipe_of(KernelName name, Traversal traversal) {
  const char* traverse = traversal == Traversal::rows ? "traverse_rows.cl" : "traverse_strips.cl";
  switch (name) {
    case KernelName::classify:
    case KernelName::smooth:
      return {.files = {"lanes.cl", "rules.cl", "patch.cl", traverse, "thin_out.cl", "brick.cl",
                        "close.cl", "front.cl"},
              .by_block = true,
              .uses_source = true,
              .uses_gradient = true};
    case KernelName::link:
      return {.files = {"brick.cl", "forest.cl", "link.cl"}, .by_block = true};
    case KernelName::paint:
      return {.files = {"brick.cl", "forest.cl", "paint.cl"}, .by_block = true};
    case KernelName::copy_source:
      return {.files = {"source.cl"}, .uses_source = true};
    default:
      return {.files = {"lanes.cl", "rules.cl", "stages.cl"},
              .by_block = name == KernelName::count_magnitudes,
              .uses_gradient = true,
              .scalar_lanes = true};
  }
}

std::string source_of(const Recipe& recipe) {
  std::vector files{"block.cl", "pixels.cl"};
  files.insert(files.end(), recipe.files.begin(), recipe.files.end());
  std::string source;
  for (const char* file : files) {
    source += fmt::format("#line 1 \"{}\"\n{}", file, embedded_library_file(file).text);
  }
  return source;
}

// Only what the kernel looks at, so that variants share a program wherever they can.
std::string options_of(KernelName name, const Recipe& recipe, const Variant& variant) {
  const auto memory = [](const char* role, Variant::Memory kind) {
    return fmt::format(" -D{0}_CHANNELS={1} -D{0}_IS_IMAGE={2:d}", role, kind.channels,
                       kind.is_image);
  };
  std::string options = fmt::format(" -cl-std=CL1.2 -w -DBUILD_{} -DBINS={} -DSCALAR_LANES={:d}",
                                    name_of(name), histogram_bins, recipe.scalar_lanes);
  if (recipe.uses_gradient) {
    options += fmt::format(" -DAPERTURE={} -DNORM_L2={:d} -DCHANNELS={}", variant.aperture,
                           variant.l2, variant.channels);
  }
  if (recipe.uses_source) options += memory("SOURCE", variant.source);
  if (variant.target.channels > 0) options += memory("TARGET", variant.target);
  return options;
}

Variant::Memory kind_of(const Surface& surface) {
  return {channels_of(surface.format()), surface.is_image()};
}

}  // namespace

Variant::Variant(const Settings& settings, const Surface& source)
    : aperture(settings.aperture),
      l2(settings.norm == Norm::l2),
      channels(in_colour(settings.gray, source.format()) ? 3 : 1),
      source(kind_of(source)) {}

Variant Variant::writing(const Surface& surface) const {
  Variant variant = *this;
  variant.target = kind_of(surface);
  return variant;
}

Kernels::Compiled& Kernels::get(KernelName name, const Variant& variant) {
  const std::pair key{name, variant.key()};
  if (const auto found = compiled_.find(key); found != compiled_.end()) return found->second;

  const Recipe recipe = recipe_of(name, limits_.traversal);
  const Geometry shape = geometry(variant);
  const std::string options = shape.defines() + options_of(name, recipe, variant);
  std::size_t group_size =
      recipe.by_block ? shape.group_size() : std::min<std::size_t>(256, limits_.group_size);
  // A kernel that needs many registers may allow a smaller group than the device does.
  for (;;) {
    const cl::Kernel kernel(build_program(queue_, source_of(recipe),
                                          fmt::format("{} -DGROUP_SIZE={}", options, group_size)),
                            name_of(name));
    const std::size_t allowed = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(queue_.device);
    if (group_size <= allowed) return compiled_[key] = {kernel, group_size, recipe.by_block};
    group_size = std::bit_floor(allowed);
  }
}

void Kernels::enqueue(const Compiled& compiled, Size grid) {
  const std::size_t width = grid.width;
  const cl::NDRange range(
      compiled.by_block ? width * compiled.group_size : round_up(width, compiled.group_size),
      grid.height);
  queue_.commands.enqueueNDRangeKernel(compiled.kernel, cl::NullRange, range,
                                       {compiled.group_size, 1}, nullptr,
                                       events_ != nullptr ? &events_->emplace_back() : nullptr);
}

const cl::Buffer& GrowingBuffer::at_least(const Queue& queue, std::size_t bytes) {
  if (bytes > bytes_) {
    *this = {};  // The old buffer goes first: both may not fit.
    buffer_ = cl::Buffer(queue.context, CL_MEM_READ_WRITE, bytes);
    bytes_ = bytes;
  }
  return buffer_;
}

}  // namespace edgelight
