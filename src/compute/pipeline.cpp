#include "compute/pipeline.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace edgelight {
namespace {

// Some stages are a later one with a step made idle: no blur, or no room between the thresholds.
Settings settings_for(Stage stage, Settings settings) {
  if (stage == Stage::gray) settings.blur = 0;
  if (stage == Stage::candidates) settings.low = settings.high = std::min(settings.low, settings.high);
  if (stage == Stage::strong) settings.low = settings.high = std::max(settings.low, settings.high);
  return settings;
}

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
                      static_cast<cl_int>(is_bgr(source.format())), surface.memory(), pitch_of(surface));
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

Image Pipeline::run(ImageView image, const Settings& settings, Stage stage) {
  uploaded_.write(queue(), image);
  result_.stage = stage;
  result_.surface.fit(queue(), format_of(stage, settings.gray, image.format()), image.size());
  enqueue(uploaded_, settings, {&result_, 1});
  return result_.surface.read(queue());
}

Histogram Pipeline::histogram(ImageView image, const Settings& settings) {
  uploaded_.write(queue(), image);
  enqueue(uploaded_, settings, {}, Analyze::yes);
  return analyzer_.histogram();
}

}  // namespace edgelight
