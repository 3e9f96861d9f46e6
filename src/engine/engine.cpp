#include "engine/engine.hpp"

#include <algorithm>

#include "base/crash_note.hpp"
#include "base/fail.hpp"
#include "engine/host_transfer.hpp"
#include "engine/texture_transfer.hpp"
#include "gl/pixel_buffer.hpp"
#include "interop/idle_gpu.hpp"

namespace edgelight {
namespace {

/// With the outputs' names as they are declared, which outlive any request.
Request checked(Request request) {
  request.parameters.check();
  for (Output& output : request.outputs) {
    const DeclaredOutput* declared = request.parameters.type().find_output(output);
    if (declared == nullptr && output != source_output)
      fail("this filter has no output '{}'", output);
    output = declared != nullptr ? declared->name : source_output;
  }
  return request;
}

}  // namespace

Engine::Engine(EngineOptions options)
    : options_(std::move(options)), background_(options_.on_ready) {
  if (options_.path)
    chooser_.emplace(
        *options_.path, [this](Path path) { return open_path(path); }, options_.notice);
  start_on_best_device();
}

Engine::~Engine() {
  if (in_use_ != nullptr) in_use_->transfer().finish();
}

Limits Engine::limits_for(const cl::Device& device) const {
  return options_.limits.value_or(limits_of(device));
}

void Engine::start_on_best_device() {
  background_.start([this] {
    devices_.settle();
    while (!options_.path && !without_gl_) {
      const cl::Device device = devices_.devices().front();
      try {
        without_gl_ = make_backend(
            std::make_unique<HostTransfer>(Queue(device), limits_for(device).traversal, pools_));
      } catch (const cl::Error& error) {
        devices_.pass_over(device, describe(error));
        devices_.settle();
      }
    }
  });
}

void Engine::close_backends() {
  abandon_flights();
  in_use_ = nullptr;
  without_gl_.reset();
  if (chooser_) chooser_->start_over();
}

void Engine::leave(const UnfitDevice& unfit) {
  close_backends();
  devices_.pass_over(unfit.device.value_or(devices_.devices().front()), unfit.reason);
  start_on_best_device();
}

// The context is lost, and the next frame gets a new one. NVIDIA's driver gives this process none.
void Engine::blame(const ForeignCode& code) {
  const cl::Device device = in_use_->transfer().queue().device;
  flights_.clear();
  close_backends();
  try {
    const Queue anew(device);
  } catch (const cl::Error&) {
    devices_.pass_over(
        device,
        fmt::format("since {} has crashed on it, it needs a new start of the program", code.name));
  }
  start_on_best_device();
  throw FilterFault(crash_message(code.name));
}

std::unique_ptr<Backend> Engine::make_backend(std::unique_ptr<Transfer> transfer) const {
  const Limits limits = limits_for(transfer->queue().device);
  return std::make_unique<Backend>(std::move(transfer), limits,
                                   Backend::Manner{!options_.on_ready, options_.trusts_device});
}

std::unique_ptr<Backend> Engine::open_path(Path path) const {
  if (const std::string verdict = options_.trials->verdict_on_path(path, devices_.devices());
      !verdict.empty())
    throw Error(verdict);
  return make_backend(
      std::make_unique<TextureTransfer>(make_transport(path, devices_.devices()), pools_,
                                        options_.always_pins || gl::PixelBuffer::suits_frames()));
}

Backend& Engine::backend() {
  Backend* chosen = chooser_ ? &chooser_->backend() : without_gl_.get();
  if (std::exchange(in_use_, chosen) == chosen) return *chosen;
  residue_ = {};
  if (chooser_ && options_.device_notice && options_.device.empty() && !has_advised_) {
    const std::string advice = idle_gpu_advice(chosen->transfer().queue().device);
    has_advised_ = !advice.empty();
    if (has_advised_) options_.device_notice(advice);
  }
  return *chosen;
}

bool Engine::when_ready(const std::function<void()>& work) {
  while (!options_.on_ready || !background_.is_busy()) {
    background_.join();
    for (const std::string& line : devices_.take_news()) {
      if (options_.device_notice) options_.device_notice(line);
    }
    try {
      work();
      return true;
    } catch (const PrepareFirst& preparation) {
      background_.start(preparation.run);
    } catch (const UnfitDevice& unfit) {
      leave(unfit);
    }
    if (options_.on_ready) break;
  }
  return false;
}

void Engine::with_recovery(Flight& flight, const std::function<void(Backend&)>& step) {
  for (bool is_retry = false;;) {
    Backend& chosen = backend();
    try {
      step(chosen);
      if (chooser_) chooser_->note_success();
      return;
    } catch (const std::exception& error) {
      is_retry = recover(chosen, flight, error, is_retry);
    } catch (...) {
      chosen.transfer().finish();
      flight.abandon();
      throw;
    }
  }
}

bool Engine::recover(Backend& failed, Flight& flight, const std::exception& error, bool was_retry) {
  const Phase phase = flight.phase();
  abandon_flights();
  flight.abandon();
  if (dynamic_cast<const FilterFault*>(&error) != nullptr) throw;
  if (const auto& foreign = flight.filter().foreign; foreign && !failed.is_alive()) blame(*foreign);
  if (!chooser_ && devices_.devices().size() > 1) failed.check_device();
  if (!chooser_) throw;
  // A path that still carries the test pattern is not to blame for the kernels or the drawing,
  // and gets a second chance after a failure of its own.
  const bool works = chooser_->still_works();
  if (works && (phase == Phase::kernels || phase == Phase::draw)) throw;
  if (works && !was_retry) return true;
  chooser_->give_up(describe(error));
  return false;
}

// Nothing that the device did since the failure is trusted. What was only to be drawn is outdated
// by now; the rest is done again when it is received.
void Engine::abandon_flights() {
  if (in_use_ != nullptr) in_use_->transfer().finish();
  residue_ = {};
  std::erase_if(flights_, [](const Flight& flight) { return !flight.reads(); });
  for (Flight& flight : flights_) flight.abandon();
}

Frame Engine::stage(const Frame& frame) const {
  const std::optional<Frame> staging = pools_.staging_for(frame);
  for (int plane = 0; staging && plane < frame.format.plane_count(); ++plane)
    stage_rows(frame, *staging, plane, {0, frame.format.plane_size(plane).height});
  return staging.value_or(frame);
}

bool Engine::open() {
  return when_ready([&] { backend(); });
}

bool Engine::build(const Parameters& parameters) {
  return when_ready([&] {
    if (parameters.type().foreign) backend().build(parameters);
  });
}

bool Engine::wait_until_ready(double seconds) const {
  background_.wait_for(seconds);
  return !background_.is_busy();
}

Submitted Engine::submit(const Frame& frame, const Request& request) {
  request.preparation.check(frame.format);
  if (chooser_) {
    gl::check_texture_size(frame.size());
    gl::check_texture_size(request.preparation.size_of(frame.size()));
  }
  Request own = checked(request);
  own.read |= !chooser_;
  Flight flight(frame, std::move(own));
  const bool is_ready = when_ready(
      [&] { with_recovery(flight, [&](Backend& chosen) { flight.start(chosen, residue_); }); });
  if (!is_ready) return Submitted::not_ready;
  if (!flight.is_started()) return Submitted::up_to_date;
  flights_.push_back(std::move(flight));
  return Submitted::started;
}

std::optional<Result> Engine::receive() {
  if (flights_.empty()) return std::nullopt;
  while (!open()) background_.join();
  if (flights_.empty()) return std::nullopt;
  Flight flight = std::move(flights_.front());
  flights_.pop_front();
  std::optional<Result> result;
  const auto finish = [&](Backend& chosen) {
    if (!flight.is_started() && flight.reads()) flight.start(chosen, residue_);
    if (flight.is_started()) result = flight.finish();
  };
  while (!when_ready([&] { with_recovery(flight, finish); })) background_.join();
  return result;
}

bool Engine::has_result() const {
  if (flights_.empty() || background_.is_busy() || (chooser_ && chooser_->is_switching()))
    return false;
  return flights_.front().is_started() && flights_.front().is_done();
}

Result Engine::run(const Frame& frame, const Request& request) {
  for (;;) {
    while (in_flight() > 0) receive();
    const Submitted submitted = submit(frame, request);
    if (submitted == Submitted::up_to_date)
      return {frame.serial, request.parameters, request.preparation};
    if (std::optional<Result> result = receive()) return std::move(*result);
    background_.join();
  }
}

const gl::Texture& Engine::texture_to_fill(const FrameFormat& format) {
  gl::check_texture_size(format.size);
  while (!open()) background_.join();
  residue_ = {};
  return textures_of(in_use_->transfer()).texture_to_fill(format);
}

bool Engine::holds(const Frame& frame, const Request& request) const {
  return residue_.serial == frame.serial && residue_.preparation == request.preparation &&
         chooser_ && !chooser_->is_switching() &&
         std::ranges::all_of(request.outputs, [&](Output output) {
           return residue_.fresh.has(output, request.parameters);
         });
}

const gl::Texture& Engine::texture(Output output) const {
  return texture_of(*in_use_, residue_, output);
}

Layers Engine::layers() const {
  return [this](Output output) -> const gl::Texture& { return texture(output); };
}

std::optional<Explanation> Engine::explain(const Pixel& pixel, const Parameters& parameters) {
  std::optional<Explanation> explanation;
  when_ready([&] {
    if (in_use_ != nullptr) explanation = in_use_->explain(pixel, parameters);
  });
  return explanation;
}

std::optional<std::string> Engine::obstacle(Path path) {
  std::optional<std::string> found;
  when_ready([&] { found = chooser_.value().obstacle(path); });
  return found;
}

std::optional<cl::Device> Engine::device() const {
  return in_use_ != nullptr ? std::optional(in_use_->transfer().queue().device) : std::nullopt;
}

}  // namespace edgelight
