#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compute/devices.hpp"
#include "compute/program_cache.hpp"
#include "compute/surface.hpp"
#include "edgelight/error.hpp"

namespace edgelight {

/// How to build a kernel.
struct Recipe {
  std::string file;  ///< Within kernels/.
  std::string options;
  std::size_t group_size;  ///< At most; the kernel gets it as GROUP_SIZE.
  bool by_group = false;   ///< Whether a grid counts work-groups across, or work-items.
  int max_registers = 0;   ///< For a work-item, where the driver takes such a limit; 0 for none.
};

struct Kernel {
  cl::Kernel handle;
  std::size_t group_size;
  bool by_group;
};

/// What a kernel has to know of a surface when it is compiled.
struct SurfaceKind {
  SurfaceKind() = default;  ///< The kernel has no such argument.
  explicit SurfaceKind(const Surface& surface)
      : channels(channels_of(surface.format())), is_image(surface.is_image()) {}

  /// A number below 16, for a variant.
  unsigned code() const { return 2 * channels + (is_image ? 1 : 0); }
  /// The options that pixels.cl looks for. `role` is SOURCE or TARGET.
  std::string defines(const char* role) const;

  int channels = 0;
  bool is_image = false;
};

/// Thrown for a kernel that is not built yet while building is not allowed. It is no failure, and
/// so no std::exception.
struct NotBuilt {};

/// The compiler has turned a program down.
struct BuildFailure : Error {
  explicit BuildFailure(std::string log);
  std::string log;
};

/// The kernels of one queue. Builds each when it is first needed. For one thread at a time.
class Kernels {
 public:
  explicit Kernels(const Queue& queue) : Kernels(queue, limits_of(queue.device)) {}
  Kernels(Queue queue, const Limits& limits) : queue_(std::move(queue)), limits_(limits) {}
  Kernels(const Kernels&) = delete;
  Kernels& operator=(const Kernels&) = delete;

  const Queue& queue() const { return queue_; }
  const Limits& limits() const { return limits_; }

  /// `name` is a literal, and `variant` tells its recipes apart. `recipe` is called only to build.
  template <class MakeRecipe>
  Kernel& get(const char* name, unsigned variant, const MakeRecipe& recipe) {
    const auto found = built_.find({name, variant});
    if (found != built_.end()) return found->second;
    if (missing_ != nullptr) {
      missing_->emplace(Key(name, variant), recipe());
      return stand_in_;
    }
    return keep({name, variant}, build(name, recipe()));
  }

  /// A program that has no known answer, and so goes into the cache at once. The last one is kept.
  /// `fallback` stands in for a source that does not compile.
  cl::Program foreign_program(const std::string& source, const std::string& fallback);

  /// Does not wait.
  template <class... Args>
  void launch(Kernel& kernel, Size grid, const Args&... args) {
    if (missing_ != nullptr) return;
    cl_uint index = 0;
    (kernel.handle.setArg(index++, args), ...);
    enqueue(kernel, grid);
  }

  /// For a command of the caller's own that counts as a launch. May be null.
  cl::Event* next_event() { return events_ != nullptr ? &events_->emplace_back() : nullptr; }

  /// Runs `work` with its launches left out, and then builds all that it asked for: side by side,
  /// where the driver can.
  void build_for(const std::function<void()>& work);

  /// Whether that is under way, so that nothing on the device is worth reading.
  bool is_dry() const { return missing_ != nullptr; }

  /// What get() may do for a kernel that it does not hold, before it throws NotBuilt.
  enum class Effort { none, load, compile };
  void allow(Effort effort) { effort_ = effort; }
  /// Whether any kernel was compiled, rather than loaded, since vouch().
  bool has_untested() const { return !untested_.empty(); }
  /// Says that they have given right results, which puts them into the cache.
  void vouch();
  std::size_t built_count() const { return built_count_; }

  /// Adds an event to `launches` for each launch while it lives.
  class Recording {
   public:
    Recording(Kernels& kernels, std::vector<cl::Event>& launches) : kernels_(kernels) {
      kernels.events_ = &launches;
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { kernels_.events_ = nullptr; }

   private:
    Kernels& kernels_;
  };

 private:
  using Key = std::pair<std::string_view, unsigned>;
  struct Build {
    Kernel kernel;
    cl::Program program;
    std::optional<CacheEntry> untested;  ///< Where it goes, if it was compiled.
  };

  /// For any thread.
  Build build(std::string_view name, const Recipe& recipe) const;
  cl::Program compile(const std::string& source, const std::string& options) const;
  Kernel& keep(Key key, Build build);
  void enqueue(const Kernel& kernel, Size grid);

  Queue queue_;
  Limits limits_;
  std::map<Key, Kernel> built_;
  std::map<Key, Recipe>* missing_ = nullptr;  ///< Set within build_for().
  Kernel stand_in_{};
  std::string foreign_source_;
  cl::Program foreign_program_;
  std::size_t built_count_ = 0;
  Effort effort_ = Effort::compile;
  std::vector<std::pair<CacheEntry, cl::Program>> untested_;
  std::vector<cl::Event>* events_ = nullptr;
};

/// The device's time for launches that have finished.
double device_time_us(const std::vector<cl::Event>& launches);

inline cl_int2 as_int2(Size size) { return {{size.width, size.height}}; }
inline cl_int pitch_of(const Surface& surface) { return static_cast<cl_int>(surface.pitch()); }

}  // namespace edgelight
