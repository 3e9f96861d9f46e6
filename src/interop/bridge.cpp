#include "interop/bridge.hpp"

#include "base/fail.hpp"

namespace edgelight {

Bridge::Bridge(const Options& options, Notice notice)
    : devices_(find_devices(options.device)), notice_(std::move(notice)) {
  choose(options.path);
}

Bridge::Attempt& Bridge::attempt(Path path) {
  Attempt& known = routes_[path];
  if (known.route || !known.obstacle.empty()) return known;
  try {
    known.route = std::make_unique<Route>(path, devices_);
  } catch (const std::exception& error) {
    known.obstacle = describe(error);
  }
  return known;
}

Path Bridge::best_path() {
  auto fastest_first = real_paths;
  // In software a texture is host memory already, and pixel buffers only add work.
  if (gl::is_software()) std::swap(fastest_first[2], fastest_first[3]);
  std::string reasons;
  for (const Path path : fastest_first) {
    if (const std::string& why_not = obstacle(path); !why_not.empty()) {
      reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : "; ", name_of(path), why_not);
      continue;
    }
    if (notice_ && !reasons.empty() && std::exchange(last_notice_, reasons) != reasons) {
      notice_(fmt::format("using the {} path ({})", name_of(path), reasons));
    }
    return path;
  }
  fail("no path between OpenGL and OpenCL works ({})", reasons);
}

void Bridge::choose(Path path) {
  const Path next = path == Path::automatic ? best_path() : path;
  if (!obstacle(next).empty()) fail("the {} path does not work: {}", name_of(next), obstacle(next));
  wanted_ = path;
  if (next == current_) return;
  if (const auto& previous = routes_[current_].route) previous->drop_textures();
  current_ = next;
  filled_ = false;
}

void Bridge::set_source(Size size, Fill fill) {
  gl::check_texture_size(size);
  fill_ = std::move(fill);
  filled_ = false;
}

void Bridge::set_source(SharedImage image) {
  const Size size = image->size();
  set_source(size, [image = std::move(image)](Route& route) { route.upload(*image); });
}

void Bridge::run(const Job& job) {
  check(job.settings);
  // A failure that every path shares lies with the frame, and is held against none of them.
  std::vector<Path> given_up;
  for (;;) {
    try {
      if (!filled_) fill_(route());
      filled_ = true;
      if (job.after) job.after(Phase::upload);
      return route().run(job);
    } catch (const std::exception& error) {
      filled_ = false;
      const std::string reason = describe(error);
      if (wanted_ != Path::automatic) fail("the {} path failed: {}", name_of(current_), reason);
      route().drop_textures();
      given_up.push_back(current_);
      routes_[current_].obstacle = reason;
    }
    try {
      choose(Path::automatic);
    } catch (const Error&) {
      for (const Path path : given_up) routes_[path].obstacle.clear();
      current_ = given_up.front();
      throw;
    }
  }
}

}  // namespace edgelight
