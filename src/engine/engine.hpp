#pragma once

#include <deque>
#include <memory>
#include <string>

#include "engine/background.hpp"
#include "engine/device_chooser.hpp"
#include "engine/flight.hpp"
#include "engine/path_chooser.hpp"

namespace edgelight {

struct EngineOptions {
  std::string device{};  ///< As in Options.
  /// If set, frames go up as textures and take this path. The GL context then has to be current for
  /// all of the engine's life.
  std::optional<Path> path{};
  /// Told in one line whenever `auto` passes a path over, and why.
  std::function<void(const std::string&)> notice{};
  /// The same for a driver or a device, and told once if the GPU lies idle.
  std::function<void(const std::string&)> device_notice{};
  Trials* trials = &Trials::none();
  /// If set, the engine waits neither for drivers to load nor for kernels to build. It is not ready
  /// meanwhile, and then calls this from another thread.
  std::function<void()> on_ready{};
  /// Of the memory that pool() gives out.
  Pinning pinning = Pinning::gradually;

  /// For tests, to stand in for other hardware.
  std::optional<Limits> limits{};
  bool always_pins = false;
  bool trusts_device = false;  ///< It need not give the known answer.
};

enum class Submitted {
  started,     ///< A result will follow.
  up_to_date,  ///< The textures already hold all that was asked for.
  not_ready,   ///< See EngineOptions::on_ready. Ask again.
};

/// The one frame loop, for the window, export, the benchmark and the library:
///
///     upload -> hand over -> prepare -> filter -> hand back -> read
///
/// It skips what is still fresh, and keeps frames in flight until they are received. If a path or
/// a device fails, they are all done again on the next. For one thread, and every call may throw.
class Engine {
 public:
  /// Enough frames in flight to keep a device busy. It is for the caller to receive them.
  static constexpr std::size_t depth = 3;

  /// Starts to load the drivers, and returns at once.
  explicit Engine(EngineOptions options = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Frames from here reach the device fastest. They have to be gone before the GL context is.
  const FramePool& pool() const { return pools_.decoders; }

  /// The frame in pinned memory if some is free, or else as it is. submit() would see to that, but
  /// this is for any thread.
  Frame stage(const Frame& frame) const;

  /// Opens the device and the path, or throws why it cannot. Returns whether it is ready.
  bool open();
  /// Builds a filter's foreign code, and leaves the textures as they are. Returns whether it is
  /// ready, or throws FilterFault.
  bool build(const Parameters& parameters);
  /// Waits a little for what keeps it from being ready. Returns whether that is over.
  bool wait_until_ready(double seconds) const;

  /// Waits for the device only where the path copies, the request tunes or traces, or a size or the
  /// blur is new.
  Submitted submit(const Frame& frame, const Request& request);
  /// Frames that were started and not yet received.
  std::size_t in_flight() const { return flights_.size(); }
  /// Waits for the oldest one, which is then no longer in flight, even if it fails. Gives nothing
  /// if there is none, or if it read nothing and was lost with its path.
  std::optional<Result> receive();
  /// Whether that would not wait.
  bool has_result() const;
  /// One frame from start to end, however long the kernels take to build. Results of earlier frames
  /// are lost.
  Result run(const Frame& frame, const Request& request);

  /// The texture that Request::fill will be given for such a frame, unless the path fails.
  const gl::Texture& texture_to_fill(const FrameFormat& format);

  /// Whether the textures hold this request's outputs for this frame. Another frame ends that, and
  /// so do a failure and a switch of path.
  bool holds(const Frame& frame, const Request& request) const;
  /// An output that it holds. GL commands that follow see it.
  const gl::Texture& texture(Output output) const;
  Layers layers() const;
  /// The same for curves_output. Null if it holds none.
  const Curves* curves() const { return residue_.curves.get(); }

  /// For a request that it holds, which has to have asked for the histogram. Blocks. Gives nothing
  /// while the engine is not ready.
  std::optional<Explanation> explain(const Pixel& pixel, const Parameters& parameters);

  /// The next open() or submit() switches, or throws why it cannot and stays with the old path.
  void choose(Path path) { chooser_.value().ask_for(path); }
  Path wanted_path() const { return chooser_.value().wanted(); }
  /// Why a path does not work, or an empty text if it does. Gives nothing while it is not ready.
  std::optional<std::string> obstacle(Path path);
  /// The same, but only if the path has been tried, and while no other thread may be trying one.
  std::string known_obstacle(Path path) const {
    return background_.is_busy() ? "" : chooser_.value().known_obstacle(path);
  }
  /// Both give nothing before the engine is open.
  std::optional<Path> path() const { return chooser_.value().current(); }
  std::optional<cl::Device> device() const;
  /// After it has thrown for want of a device: what was wrong with the last one.
  const std::string& last_devices_fault() const { return devices_.last_reason(); }

 private:
  void start_on_best_device();
  void close_backends();
  void leave(const UnfitDevice& unfit);
  [[noreturn]] void blame(const ForeignCode& code);
  std::unique_ptr<Backend> make_backend(std::unique_ptr<Transfer> transfer) const;
  Limits limits_for(const cl::Device& device) const;
  std::unique_ptr<Backend> open_path(Path path) const;
  Backend& backend();

  /// Returns false if the engine is not ready for `work`, or that needs kernels built first.
  bool when_ready(const std::function<void()>& work);
  /// Tries a step of a flight until it works, or until no other path can help.
  void with_recovery(Flight& flight, const std::function<void(Backend&)>& step);
  /// For within the handler of `error`. Throws, or returns whether the same path gets another try.
  bool recover(Backend& failed, Flight& flight, const std::exception& error, bool was_retry);
  void abandon_flights();

  EngineOptions options_;
  Pools pools_{{}, options_.pinning, {}};
  DeviceChooser devices_{options_.device, *options_.trials};
  std::optional<PathChooser> chooser_;
  std::unique_ptr<Backend> without_gl_;
  Backend* in_use_ = nullptr;
  Residue residue_;
  bool has_advised_ = false;
  std::deque<Flight> flights_;
  Background background_;  ///< Last, so that it is waited for before anything else goes.
};

}  // namespace edgelight
