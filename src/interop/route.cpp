#include "interop/route.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "image/convert.hpp"

namespace edgelight {
namespace {

std::unique_ptr<Transport> make_transport(Path path, std::span<const cl::Device> devices) {
  gl::clear_errors();
  switch (path) {
    case Path::external:
      return make_external(devices);
    case Path::share:
      return make_share(devices);
    case Path::pbo:
      return make_pbo(devices);
    default:
      return make_readback(devices);
  }
}

// Odd in size, larger than a GPU's tiles, and with no symmetry that a scrambling driver could keep.
Image test_pattern(PixelFormat format) {
  Image pattern(format, {131, 67});
  for (std::uint32_t i = 0; std::uint8_t & byte : pattern.bytes()) {
    ++i;
    byte = i * i * 0x9e3779b1U >> 24;
  }
  return pattern;
}

}  // namespace

Route::Route(Path path, std::span<const cl::Device> devices)
    : path_(path), transport_(make_transport(path, devices)), pipeline_(transport_->queue()) {
  round_trip(PixelFormat::rgba);
  try {
    round_trip(PixelFormat::gray);
  } catch (const std::exception&) {
    gray_textures_ = false;  // Sharing promises only RGBA8.
    round_trip(PixelFormat::gray);
  }
  drop_textures();
}

// The pattern also goes to a plain buffer: a driver could scramble both ways and undo itself.
void Route::round_trip(PixelFormat format) {
  const Image pattern = test_pattern(format);
  upload(pattern.view());
  const Target seen{Stage::source, Surface(pipeline_.queue(), source().format(), pattern.size())};
  run({.settings = {}, .stages = {Stage::source}}, seen);
  if (!same_pixels(seen.surface.read(pipeline_.queue()).view(), pattern.view()) ||
      !same_pixels(result(Stage::source).read().view(), pattern.view())) {
    fail("a test pattern came back scrambled");
  }
}

Link& Route::fit(std::unique_ptr<Link>& link, PixelFormat format, Size size, Access access) {
  if (format != PixelFormat::gray || !gray_textures_) format = PixelFormat::rgba;
  if (link && link->texture.format() == format && link->texture.size() == size) return *link;
  if (link) finish();
  link.reset();
  link = transport_->make_link(format, size, access);
  return *link;
}

const gl::Texture& Route::prepare_source(PixelFormat format, Size size) {
  if (source_ && source().size() != size) drop_textures();
  return fit(source_, format, size, Access::kernels_read).texture;
}

void Route::run(const Job& job, const std::optional<Target>& extra) {
  const auto after = [&](Phase phase) {
    if (job.after) job.after(phase);
  };
  Cargo cargo{*source_, {}, std::nullopt};
  if (job.settings.gray != Gray::none && std::ranges::count(job.stages, Stage::source) == 0) {
    cargo.gray_only = job.settings.gray;
  }
  std::vector<Target> targets;
  for (const Stage stage : job.stages) {
    Link& link = fit(results_.at(static_cast<std::size_t>(stage)),
                     format_of(stage, job.settings.gray, source().format()), source().size(),
                     Access::kernels_write);
    cargo.targets.push_back(&link);
    targets.push_back({stage, link.surface});
  }
  if (extra) targets.push_back(*extra);

  transport_->hand_over(cargo);
  try {
    after(Phase::hand_over);
    pipeline_.enqueue(source_->surface, job.settings, targets, job.analyze);
    after(Phase::kernels);
  } catch (...) {
    transport_->hand_back(cargo);  // OpenGL may not even delete a texture that OpenCL still holds.
    throw;
  }
  transport_->hand_back(cargo);
  gl::check("handing a frame to OpenCL and back");
  after(Phase::hand_back);
}

void Route::finish() {
  pipeline_.queue().commands.finish();
  glFinish();
}

void Route::drop_textures() noexcept {
  clFinish(pipeline_.queue().commands());  // A queue that has failed has nothing to wait for.
  glFinish();
  source_.reset();
  for (auto& link : results_) link.reset();
}

}  // namespace edgelight
