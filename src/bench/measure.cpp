#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/stopwatch.hpp"
#include "bench/reference.hpp"
#include "image/convert.hpp"

namespace edgelight {
namespace {

constexpr int warm_up_runs = 3;
constexpr std::size_t min_runs = 5;

struct Effort {
  std::size_t runs;
  double seconds;
};
constexpr Effort for_wall_time{200, 0.5};
constexpr Effort for_details{25, 0.05};

template <class Run>
void repeat(Effort effort, const Run& run) {
  const Stopwatch total;
  for (std::size_t runs = 0;
       runs < min_runs || (runs < effort.runs && total.seconds() < effort.seconds); ++runs)
    run();
}

double percentile(std::vector<double> samples, double part) {
  const auto rank =
      samples.begin() + std::lround(std::ceil(part * static_cast<double>(samples.size()))) - 1;
  std::ranges::nth_element(samples, rank);
  return *rank;
}

/// `run` does the work and waits for it. The device's time comes from runs of its own, because
/// recording it slows the launches down.
template <class Run>
Timing time_runs(Kernels& kernels, const Run& run) {
  for (int i = 0; i < warm_up_runs; ++i) run();
  std::vector<double> wall;
  repeat(for_wall_time, [&] {
    Stopwatch stopwatch;
    run();
    wall.push_back(stopwatch.lap_us());
  });
  std::vector<double> device;
  repeat(for_details, [&] {
    const Kernels::Recording recording(kernels);
    run();
    kernels.queue().commands.finish();
    device.push_back(device_time_us(recording.launches()));
  });
  return {percentile(wall, 0.5), percentile(wall, 0.99), percentile(device, 0.5)};
}

std::size_t count_wrong(const Image& found, const Image& expected) {
  const std::size_t step = channels_of(found.format());
  std::size_t wrong = 0;
  for (std::size_t i = 0; const std::uint8_t right : expected.bytes())
    wrong += found.bytes()[step * i++] != right ? 1 : 0;
  return wrong;
}

}  // namespace

double device_time_us(const std::vector<cl::Event>& launches) {
  cl_ulong nanoseconds = 0;
  for (const cl::Event& launch : launches) {
    nanoseconds += launch.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                   launch.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  }
  return static_cast<double>(nanoseconds) / 1000;
}

Timing time_kernels(Pipeline& pipeline, ImageView image, Settings settings, BenchJob job) {
  if (job == BenchJob::canny) settings.blur = 0;
  const Image input = job == BenchJob::canny ? pipeline.run(image, settings, Stage::gray)
                                             : converted(image, PixelFormat::rgba);
  const Queue& queue = pipeline.queue();
  Surface source;
  source.write(queue, input.view());
  const Target target{Stage::edges, Surface(queue, PixelFormat::gray, image.size())};
  Timing timing = time_runs(pipeline.kernels(), [&] {
    pipeline.enqueue(source, settings, {&target, 1});
    queue.commands.finish();
  });
  timing.wrong_pixels = count_wrong(target.surface.read(queue), reference_edges(image, settings));
  return timing;
}

FrameBench::FrameBench(std::string scene, ImageView image, const Settings& settings,
                       const Look& look)
    : scene_(std::move(scene)),
      image_(share(converted(image, PixelFormat::rgba))),
      settings_(settings),
      look_(look),
      expected_(reference_edges(image, settings)) {}

Measurement FrameBench::measure(Bridge& bridge, Path path, Input input) {
  Measurement row{scene_, image_->size(), BenchJob::frame, path, input};
  try {
    row.obstacle = bridge.obstacle(path);
    if (!row.obstacle.empty()) return row;
    bridge.choose(path);
    row.timing = time(bridge, input);
  } catch (const std::exception& error) {
    row.obstacle = describe(error);
  }
  return row;
}

Timing FrameBench::time(Bridge& bridge, Input input) {
  Job job{settings_, stages_with_edges(look_.view)};
  const Placement placement = Viewport().place(image_->size(), {{}, as_vec(screen)});
  const auto frame = [&] {
    if (input == Input::upload) bridge.set_source(image_);
    bridge.run(job);
    gl::attach(GL_DRAW_FRAMEBUFFER, framebuffer_, screen_.id());
    composer_.draw(bridge.route(), look_, placement, screen.height);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glFinish();
  };
  bridge.set_source(image_);
  Timing timing = time_runs(bridge.route().pipeline().kernels(), frame);
  timing.wrong_pixels = count_wrong(bridge.route().result(Stage::edges).read(), expected_);

  std::array<std::vector<double>, names<Phase>.size()> phases;
  Stopwatch stopwatch;
  job.after = [&](Phase phase) {
    bridge.route().finish();
    phases.at(static_cast<std::size_t>(phase)).push_back(stopwatch.lap_us());
  };
  repeat(for_details, [&] {
    frame();
    job.after(Phase::draw);
  });
  std::ranges::transform(phases, timing.phases_us.begin(),
                         [](const auto& samples) { return percentile(samples, 0.5); });
  return timing;
}

}  // namespace edgelight
