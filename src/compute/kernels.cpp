#include "compute/kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <future>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/cache.hpp"
#include "compute/kernel_source.hpp"

namespace edgelight {
namespace {

bool is_nvidias(const cl::Device& device) {
  return has_extension(device, "cl_nv_compiler_options");
}

std::string in_one_line(std::string log) {
  std::ranges::replace(log, '\n', ' ');
  return log;
}

}  // namespace

BuildFailure::BuildFailure(std::string log)
    : Error("it could not compile the kernels: " + in_one_line(log)), log(std::move(log)) {}

std::string SurfaceKind::defines(const char* role) const {
  if (channels == 0) return "";
  return fmt::format(" -D{0}_CHANNELS={1} -D{0}_IS_IMAGE={2:d}", role, channels, is_image);
}

cl::Program Kernels::compile(const std::string& source, const std::string& options) const {
  if (effort_ != Effort::compile) throw NotBuilt();
  cl::Program program(queue_.context, source);
  try {
    program.build(queue_.device, options.c_str());
  } catch (const cl::BuildError&) {
    throw BuildFailure(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(queue_.device));
  }
  return program;
}

cl::Program Kernels::foreign_program(const std::string& source, const std::string& fallback) {
  if (foreign_source_ == source) return foreign_program_;
  if (effort_ == Effort::none) throw NotBuilt();
  const std::string options = "-cl-std=CL1.2 -w";
  const CacheEntry entry(queue_.device, source, options);
  const std::optional<cl::Program> cached = entry.load(queue_);
  try {
    foreign_program_ = cached ? *cached : compile(source, options);
  } catch (const BuildFailure&) {
    if (fallback == source) throw;
    foreign_program_ = compile(fallback, options);
  }
  foreign_source_ = source;
  if (!cached) entry.store(foreign_program_);
  ++built_count_;
  return foreign_program_;
}

void Kernels::vouch() {
  if (untested_.empty()) return;
  for (const auto& [entry, program] : std::exchange(untested_, {})) entry.store(program);
  if (const std::optional<fs::path> folder = cache_folder()) trim_cache(*folder);
}

Kernels::Build Kernels::build(std::string_view name, const Recipe& recipe) const {
  if (effort_ == Effort::none) throw NotBuilt();
  const std::string source = kernel_source(recipe.file);
  std::string own_options = recipe.options;
  if (recipe.max_registers > 0 && is_nvidias(queue_.device))
    own_options += fmt::format(" -DLIMITS_REGISTERS -cl-nv-maxrregcount={}", recipe.max_registers);
  // A kernel that needs many registers may allow a smaller group than the device does.
  for (std::size_t group_size = std::min(recipe.group_size, std::bit_floor(limits_.group_size));;) {
    const std::string options =
        fmt::format("-cl-std=CL1.2 -w -DBUILD_{} -DON_CPU={:d} -DGROUP_SIZE={} {}", name,
                    limits_.traversal == Traversal::cpu, group_size, own_options);
    CacheEntry entry(queue_.device, source, options);
    const std::optional<cl::Program> cached = entry.load(queue_);
    const cl::Program program = cached ? *cached : compile(source, options);
    const cl::Kernel kernel(program, std::string(name).c_str());
    const std::size_t allowed = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(queue_.device);
    if (group_size <= allowed)
      return {{kernel, group_size, recipe.by_group},
              program,
              cached ? std::nullopt : std::optional(entry)};
    group_size = std::bit_floor(allowed);
  }
}

Kernel& Kernels::keep(Key key, Build build) {
  if (build.untested) untested_.emplace_back(std::move(*build.untested), build.program);
  ++built_count_;
  return built_.emplace(key, std::move(build.kernel)).first->second;
}

void Kernels::build_for(const std::function<void()>& work) {
  std::map<Key, Recipe> missing;
  missing_ = &missing;
  try {
    work();
  } catch (...) {
    missing_ = nullptr;
    throw;
  }
  missing_ = nullptr;
  // Others take one program at a time anyway, or crash on two.
  const std::launch manner = is_nvidias(queue_.device) ? std::launch::async : std::launch::deferred;
  std::map<Key, std::future<Build>> builds;
  for (const auto& [key, recipe] : missing)
    builds[key] = std::async(manner, &Kernels::build, this, key.first, recipe);
  for (auto& [key, build] : builds) keep(key, build.get());
}

void Kernels::enqueue(const Kernel& kernel, Size grid) {
  const std::size_t width = grid.width;
  const cl::NDRange range(
      kernel.by_group ? width * kernel.group_size : round_up(width, kernel.group_size),
      grid.height);
  queue_.commands.enqueueNDRangeKernel(kernel.handle, cl::NullRange, range, {kernel.group_size, 1},
                                       nullptr, next_event());
}

double device_time_us(const std::vector<cl::Event>& launches) {
  cl_ulong nanoseconds = 0;
  for (const cl::Event& launch : launches) {
    nanoseconds += launch.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                   launch.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  }
  return static_cast<double>(nanoseconds) / 1000;
}

}  // namespace edgelight
