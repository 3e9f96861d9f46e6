#pragma once

#include <array>
#include <functional>

#include "compute/pipeline.hpp"
#include "gl/uploader.hpp"
#include "interop/transport.hpp"

namespace edgelight {

/// The parts of a frame, in order.
enum class Phase { upload, hand_over, kernels, hand_back, draw };
template <>
inline constexpr auto names<Phase> =
    std::array{"upload", "hand_over", "kernels", "hand_back", "draw"};
using PhaseTimes = std::array<double, names<Phase>.size()>;  ///< In microseconds.

/// What one frame computes.
struct Job {
  Settings settings;
  std::vector<Stage> stages{Stage::edges};  ///< None of them twice.
  Analyze analyze = Analyze::no;
  /// Called when a phase has been issued, which is not to say finished. For timing.
  std::function<void(Phase)> after{};
};

/// One path that has proved itself, with its textures and its kernels. Needs the GL context current
/// for all of its life.
class Route {
 public:
  /// Sends a test pattern there and back. Throws with the reason if the path does not work.
  Route(Path path, std::span<const cl::Device> devices);
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;
  ~Route() { drop_textures(); }

  Path path() const { return path_; }
  Pipeline& pipeline() { return pipeline_; }

  /// The texture to fill with a source of this format and size.
  const gl::Texture& prepare_source(PixelFormat format, Size size);
  void upload(ImageView image) {
    uploader_.upload(image, prepare_source(image.format(), image.size()));
  }

  /// GL commands that follow see the results.
  void run(const Job& job) { run(job, std::nullopt); }

  const gl::Texture& source() const { return source_->texture; }
  /// A stage of the last job.
  const gl::Texture& result(Stage stage) const {
    return results_.at(static_cast<std::size_t>(stage))->texture;
  }

  /// Waits until both OpenCL and OpenGL are idle.
  void finish();
  void drop_textures() noexcept;

 private:
  void run(const Job& job, const std::optional<Target>& extra);
  Link& fit(std::unique_ptr<Link>& link, PixelFormat format, Size size, Access access);
  void round_trip(PixelFormat format);

  Path path_;
  std::unique_ptr<Transport> transport_;
  Pipeline pipeline_;
  gl::Uploader uploader_;
  bool gray_textures_ = true;
  std::unique_ptr<Link> source_;
  std::array<std::unique_ptr<Link>, names<Stage>.size()> results_;
};

}  // namespace edgelight
