#include "compute/program_cache.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <optional>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace edgelight {
namespace {

std::optional<fs::path> cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return fs::path(cache) / "edgelight";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return fs::path(home) / ".cache" / "edgelight";
  return std::nullopt;
}

std::size_t checksum(const Bytes& bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// A file is the driver's binary, then its checksum: drivers crash on a binary that is damaged.
std::optional<cl::Program> load(const Queue& queue, const fs::path& file) try {
  Bytes binary = read_file(file);
  std::size_t stored = 0;
  if (binary.size() <= sizeof stored) return std::nullopt;
  std::memcpy(&stored, binary.data() + binary.size() - sizeof stored, sizeof stored);
  binary.resize(binary.size() - sizeof stored);
  if (stored != checksum(binary)) return std::nullopt;
  cl::Program program(queue.context, {queue.device}, {binary});
  program.build(queue.device);
  return program;
} catch (const std::exception&) {
  return std::nullopt;
}

bool store(const cl::Program& program, const fs::path& file) try {
  fs::create_directories(file.parent_path());
  Bytes binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  const auto sum = std::bit_cast<std::array<std::uint8_t, sizeof(std::size_t)>>(checksum(binary));
  binary.insert(binary.end(), sum.begin(), sum.end());
  write_file(file, binary, IfExists::replace);
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace

cl::Program build_program(const Queue& queue, const std::string& source,
                          const std::string& options) {
  const cl::Device& device = queue.device;
  const std::string identity =
      name_of(device) + device.getInfo<CL_DRIVER_VERSION>() + device.getInfo<CL_DEVICE_VERSION>() +
      platform_of(device).getInfo<CL_PLATFORM_VERSION>() + options + source;
  std::optional<fs::path> file = cache_folder();
  if (file) {
    *file /= fmt::format("{:016x}.bin", std::hash<std::string>()(identity));
    if (auto program = load(queue, *file)) return *program;
  }

  cl::Program program(queue.context, source);
  try {
    program.build(device, options.c_str());
  } catch (const cl::BuildError&) {
    fail("{} could not compile the kernels:\n{}", name_of(device),
         program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  if (file) store(program, *file);
  return program;
}

}  // namespace edgelight
