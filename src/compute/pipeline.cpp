#include "compute/pipeline.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace edgelight {
namespace {

// Some stages are a later one with a step made idle: no blur, or no room between the thresholds.
Settings settings_for(Stage stage, Settings settings) {
  if (stage == Stage::gray) settings.blur = 0;
  if (stage == Stage::candidates)
    settings.low = settings.high = std::min(settings.low, settings.high);
  if (stage == Stage::strong) settings.low = settings.high = std::max(settings.low, settings.high);
  return settings;
}

/// No kernel may still be at work on borrowed pixels when an error takes them away.
class Drain {
 public:
  explicit Drain(const Queue& queue) : commands_(queue.commands()) {}
  Drain(const Drain&) = delete;
  Drain& operator=(const Drain&) = delete;
  ~Drain() { clFinish(commands_); }

 private:
  cl_command_queue commands_;
};

}  // namespace

void Pipeline::enqueue(const Surface& source, const Settings& settings,
                       std::span<const Target> targets, Analyze analyze) {
  check(settings);
  const auto needs_analyzer = [](const Target& target) {
    return target.stage >= Stage::blur && target.stage <= Stage::thin;
  };
  for (const auto& [stage, surface] : targets) {
    if (surface.size() != source.size()) fail("the source and the target differ in size");
    if (stage >= Stage::candidates) {
      detector_.enqueue(source, settings_for(stage, settings), surface);
    } else if (stage == Stage::source) {
      kernels_.launch(KernelName::copy_source, Variant({}, source).writing(surface), source.size(),
                      source.memory(), pitch_of(source), as_int2(source.size()),
                      static_cast<cl_int>(is_bgr(source.format())), surface.memory(),
                      pitch_of(surface));
    } else if (stage == Stage::gray) {
      analyzer_.load(source, settings_for(stage, settings));
      analyzer_.draw(Stage::blur, surface);
    }
  }
  if (analyze == Analyze::no && std::ranges::none_of(targets, needs_analyzer)) return;
  analyzer_.load(source, settings);
  for (const Target& target : targets) {
    if (needs_analyzer(target)) analyzer_.draw(target.stage, target.surface);
  }
}

std::optional<Surface> Pipeline::in_place(ImageView pixels, cl_mem_flags access) const {
  return kernels_.traversal() == Traversal::rows ? Surface::borrow(queue(), pixels, access)
                                                 : std::nullopt;
}

Surface Pipeline::on_device(ImageView image) {
  if (std::optional<Surface> borrowed = in_place(image, CL_MEM_READ_ONLY)) return *borrowed;
  uploaded_.write(queue(), image);
  return uploaded_;
}

Image Pipeline::run(ImageView image, const Settings& settings, Stage stage) {
  Image result(format_of(stage, settings.gray, image.format()), image.size());
  const std::optional<Surface> borrowed = in_place(result.view(), CL_MEM_WRITE_ONLY);
  if (!borrowed) result_.fit(queue(), result.format(), result.size());
  const Drain drain(queue());
  enqueue(on_device(image), settings, std::array{Target{stage, borrowed.value_or(result_)}});
  if (borrowed) {
    borrowed->give_back(queue());
  } else {
    result_.read(queue(), result);
  }
  return result;
}

Histogram Pipeline::histogram(ImageView image, const Settings& settings) {
  const Drain drain(queue());
  enqueue(on_device(image), settings, {}, Analyze::yes);
  return analyzer_.histogram();
}

}  // namespace edgelight
