#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "compute/settings.hpp"
#include "compute/surface.hpp"
#include "edgelight/options.hpp"
#include "gl/texture.hpp"

namespace edgelight {

template <>
inline constexpr auto names<Path> = std::array{"auto", "external", "share", "pbo", "readback"};

/// The paths that pixels can really take.
inline constexpr std::array real_paths{Path::external, Path::share, Path::pbo, Path::readback};

/// A texture, and the surface that stands for it in OpenCL. The surface goes first, as sharing
/// asks.
struct Link {
  explicit Link(gl::Texture texture) : texture(std::move(texture)) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  gl::Texture texture;
  Surface surface;
};

enum class Access { kernels_read, kernels_write };

/// The links that one frame uses.
struct Cargo {
  Link& source;
  std::vector<Link*> targets;
  /// Set if the kernels need no more of the source than this gray of it.
  std::optional<Gray> gray_only;
};

/// One path's way of bringing textures to the kernels and back. Needs the GL context current.
/// Every call throws if the driver fails.
class Transport {
 public:
  explicit Transport(Queue queue) : queue_(std::move(queue)) {}
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  const Queue& queue() const { return queue_; }

  /// `format` is gray or rgba.
  virtual std::unique_ptr<Link> make_link(PixelFormat format, Size size, Access access) = 0;
  /// Kernels that are enqueued after this see what GL has drawn, in the source's surface, and may
  /// write the targets' surfaces.
  virtual void hand_over(const Cargo& cargo) = 0;
  /// GL commands after this see what the kernels wrote.
  virtual void hand_back(const Cargo& cargo) = 0;

 protected:
  /// The source's surface and the targets'.
  static std::vector<cl::Memory> memories_of(const Cargo& cargo) {
    std::vector memories{cargo.source.surface.memory()};
    for (const Link* target : cargo.targets) memories.push_back(target->surface.memory());
    return memories;
  }

 private:
  Queue queue_;
};

/// Each takes the best of `devices` that it can work with, or throws Error with the reason.
std::unique_ptr<Transport> make_external(std::span<const cl::Device> devices);
std::unique_ptr<Transport> make_share(std::span<const cl::Device> devices);
std::unique_ptr<Transport> make_pbo(std::span<const cl::Device> devices);
std::unique_ptr<Transport> make_readback(std::span<const cl::Device> devices);

}  // namespace edgelight
