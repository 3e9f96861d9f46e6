#include "filter/user/margins.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/files.hpp"
#include "prepare/rows.hpp"

namespace edgelight::user {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

// As far as edgelight_subscript() lets a kernel go: a picture, rounded up to whole groups.
cl::Buffer in_device_memory(const Queue& queue, std::size_t bytes) {
  constexpr std::size_t enough_for_8k = 160 * mebibyte;
  const std::size_t margin =
      std::min(round_up(bytes + bytes / 8, mebibyte) + mebibyte, enough_for_8k);
  cl::Buffer whole(queue.context, CL_MEM_READ_WRITE, bytes + 2 * margin);
  queue.commands.enqueueFillBuffer(whole, cl_uint{0}, 0, bytes + 2 * margin);
  const cl_buffer_region middle{margin, bytes};
  return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &middle);
}

// Pages cost nothing until they are written. So these margins can be read as far as a subscript of
// 32 bits goes, and written for four pictures: more could fill the memory.
cl::Buffer in_host_memory(const Queue& queue, std::size_t bytes) {
  constexpr std::size_t before = std::size_t{4} << 31;
  constexpr std::size_t total = before + (std::size_t{4} << 32);
  void* const start =
      mmap(nullptr, total, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) fail_with_errno("reserving a kernel's buffer");
  const auto unmap = [](void* mapping) { munmap(mapping, total); };
  std::unique_ptr<void, decltype(unmap)> owner(start);

  std::uint8_t* const pixels = static_cast<std::uint8_t*>(start) + before;
  const std::size_t margin = round_up(4 * bytes, mebibyte);
  if (mprotect(pixels - margin, bytes + 2 * margin, PROT_READ | PROT_WRITE) != 0)
    fail_with_errno("reserving a kernel's buffer");
  cl::Buffer buffer(queue.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pixels);
  buffer.setDestructorCallback([](cl_mem, void* mapping) { decltype(unmap)()(mapping); },
                               owner.release());
  return buffer;
}

}  // namespace

Surface rows_with_margins(const Kernels& kernels, Size size) {
  const std::size_t pitch = std::size_t{4} * size.width;
  const auto allocate = is_on_cpu(kernels) ? in_host_memory : in_device_memory;
  return {allocate(kernels.queue(), pitch * size.height), PixelFormat::rgba, size, pitch};
}

}  // namespace edgelight::user
