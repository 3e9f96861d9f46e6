#include "filter/user/rgba_store.hpp"

#include "base/fail.hpp"
#include "filter/user/margins.hpp"
#include "prepare/rows.hpp"

namespace edgelight::user {
namespace {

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
  return surface_ = form_ == Form::image ? image(queue, size) : rows_with_margins(kernels_, size);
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

void RgbaStore::copy_to(const Surface& target, Alpha alpha) {
  if (detour_.size() != surface_.size()) return copy_pixels(kernels_, surface_, target, alpha);
  kernels_.queue().commands.enqueueCopyImageToBuffer(surface_.as_image(), detour_.buffer(),
                                                     Triple{}, region_of(surface_.size()), 0,
                                                     nullptr, kernels_.next_event());
  copy_pixels(kernels_, detour_, target, alpha);
}

}  // namespace edgelight::user
