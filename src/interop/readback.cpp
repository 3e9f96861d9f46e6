// The plain way, which every driver can do: glGetTexImage, a copy in, a copy out, glTexSubImage2D.

#include "base/files.hpp"
#include "interop/transport.hpp"

namespace edgelight {
namespace {

struct HostLink : Link {
  HostLink(const Queue& queue, PixelFormat format, Size size) : Link({format, size}) {
    surface = Surface(queue, format, size);
    host.resize(surface.bytes());
  }
  Bytes host;
};

class Readback : public Transport {
 public:
  using Transport::Transport;

  std::unique_ptr<Link> make_link(PixelFormat format, Size size, Access /*access*/) override {
    return std::make_unique<HostLink>(queue(), format, size);
  }

  void hand_over(const Cargo& cargo) override {
    auto& source = dynamic_cast<HostLink&>(cargo.source);
    source.texture.read(source.host.data(), source.surface.pitch());
    source.surface.write(queue(), source.host);
  }

  void hand_back(const Cargo& cargo) override {
    for (Link* link : cargo.targets) {
      auto& target = dynamic_cast<HostLink&>(*link);
      target.surface.read(queue(), target.host);
      target.texture.write(target.host.data(), target.surface.pitch(), 0,
                           target.texture.size().height);
    }
  }
};

}  // namespace

std::unique_ptr<Transport> make_readback(std::span<const cl::Device> devices) {
  return std::make_unique<Readback>(Queue(devices.front()));
}

}  // namespace edgelight
