#include "filter/user/rgba_store.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "prepare/rows.hpp"

namespace edgelight::user {
namespace {

// Many a kernel looks at its neighbours without asking whether the picture has ended. Black margins
// keep that from crashing. A GPU's reach as far as edgelight_subscript() lets a kernel go: a
// picture, rounded up to whole groups.
std::size_t margin_bytes(const Kernels& kernels, std::size_t pitch, int height) {
  constexpr std::size_t alignment = 1 << 14;
  constexpr std::size_t most = 160 << 20;  // Enough for 8K.
  const std::size_t rows = is_on_cpu(kernels) ? 128 : height + height / 8 + 128;
  return round_up(std::min(rows * pitch, most), alignment);
}

Surface tight_rows(const Kernels& kernels, Size size) {
  const Queue& queue = kernels.queue();
  const std::size_t pitch = std::size_t{4} * size.width;
  const std::size_t margin = margin_bytes(kernels, pitch, size.height);
  const cl_buffer_region middle{margin, pitch * size.height};
  cl::Buffer whole(queue.context, CL_MEM_READ_WRITE, middle.size + 2 * margin);
  queue.commands.enqueueFillBuffer(whole, cl_uint{0}, 0, middle.size + 2 * margin);
  return {whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &middle),
          PixelFormat::rgba, size, pitch};
}

Surface image(const Queue& queue, Size size) {
  const std::size_t width = queue.device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
  const std::size_t height = queue.device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
  if (std::cmp_greater(size.width, width) || std::cmp_greater(size.height, height)) {
    throw FilterFault(fmt::format(
        "an image2d_t has at most {}x{} pixels on this device, and this picture has {}x{}", width,
        height, size.width, size.height));
  }
  return Surface::image(queue, PixelFormat::rgba, size);
}

}  // namespace

void copy_pixels(Kernels& kernels, const Surface& from, const Surface& to, Alpha alpha) {
  const SurfaceKind source(from);
  const SurfaceKind target(to);
  const bool swaps = is_bgr(from.format());
  auto& kernel =
      kernels.get("copy_pixels", source.code() << 5 | target.code() << 1 | (swaps ? 1 : 0), [&] {
        return row_recipe(kernels, "copy_pixels",
                          fmt::format("-DIS_BGR={:d}{}{}", swaps, source.defines("SOURCE"),
                                      target.defines("TARGET")));
      });
  const Size size = to.size();
  kernels.launch(kernel, row_grid(kernels, size.width, size.height), from.memory(), pitch_of(from),
                 to.memory(), pitch_of(to), size.width, alpha == Alpha::opaque ? 255U : 0U);
}

const Surface& RgbaStore::fit(Size size) {
  if (surface_.size() == size) return surface_;
  const Queue& queue = kernels_.queue();
  surface_ = detour_ = {};  // The old ones go first: both may not fit.
  if (form_ == Form::image && is_on_cpu(kernels_)) {
    const std::size_t pitch = std::size_t{4} * size.width;
    detour_ = {cl::Buffer(queue.context, CL_MEM_READ_WRITE, pitch * size.height), PixelFormat::rgba,
               size, pitch};
  }
  return surface_ = form_ == Form::image ? image(queue, size) : tight_rows(kernels_, size);
}

const Surface& RgbaStore::fill(const Surface& from) {
  const Size size = fit(from.size()).size();
  if (detour_.size() != size) {
    copy_pixels(kernels_, from, surface_, Alpha::kept);
    return surface_;
  }
  copy_pixels(kernels_, from, detour_, Alpha::kept);
  kernels_.queue().commands.enqueueCopyBufferToImage(detour_.buffer(), surface_.as_image(), 0,
                                                     Triple{}, region_of(size), nullptr,
                                                     kernels_.next_event());
  return surface_;
}

bool RgbaStore::is_overrun() const {
  if (form_ == Form::image) return false;
  const cl::Buffer whole(surface_.memory().getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), true);
  std::vector<std::uint8_t> rows(8 * surface_.pitch());
  const auto is_written = [&](std::size_t offset) {
    kernels_.queue().commands.enqueueReadBuffer(whole, CL_TRUE, offset, rows.size(), rows.data());
    return std::ranges::max(rows) != 0;
  };
  return is_written(0) || is_written(whole.getInfo<CL_MEM_SIZE>() - rows.size());
}

void RgbaStore::copy_to(const Surface& target, Alpha alpha) {
  if (detour_.size() != surface_.size()) return copy_pixels(kernels_, surface_, target, alpha);
  kernels_.queue().commands.enqueueCopyImageToBuffer(surface_.as_image(), detour_.buffer(),
                                                     Triple{}, region_of(surface_.size()), 0,
                                                     nullptr, kernels_.next_event());
  copy_pixels(kernels_, detour_, target, alpha);
}

}  // namespace edgelight::user
