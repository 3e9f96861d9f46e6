#pragma once

#include <functional>
#include <map>
#include <string>

#include "image/shared_image.hpp"
#include "interop/route.hpp"

namespace edgelight {

/// Chooses a path, and moves to the next when that fails. Needs the GL context current for all of
/// its life.
class Bridge {
 public:
  /// Told in one line whenever `auto` passes a path over, and why.
  using Notice = std::function<void(const std::string&)>;
  /// Puts the source into a route's texture. It is called again whenever the path changes.
  using Fill = std::function<void(Route&)>;

  /// Throws Error if no path works, or the named one does not.
  explicit Bridge(const Options& options, Notice notice = {});

  /// Switches paths. Throws Error, and stays as it was, if that one does not work.
  void choose(Path path);
  Path wanted() const { return wanted_; }

  /// The route in use.
  Route& route() const { return *routes_.at(current_).route; }
  /// Why a path does not work, or nothing if it does. Tries it, if nothing has yet.
  const std::string& obstacle(Path path) { return attempt(path).obstacle; }

  /// Both throw Error, and keep the source they had, if OpenGL cannot hold this one.
  void set_source(Size size, Fill fill);
  void set_source(SharedImage image);

  /// Brings the source up to date and runs the job. Afterwards route() has the results.
  void run(const Job& job);

 private:
  struct Attempt {
    std::unique_ptr<Route>
        route;  ///< Kept when another is chosen, so that switching back is quick.
    std::string obstacle;
  };
  Attempt& attempt(Path path);
  Path best_path();

  std::vector<cl::Device> devices_;
  Notice notice_;
  std::map<Path, Attempt> routes_;
  Path wanted_ = Path::automatic;
  Path current_ = Path::automatic;
  std::string last_notice_;
  Fill fill_;
  bool filled_ = false;
};

}  // namespace edgelight
