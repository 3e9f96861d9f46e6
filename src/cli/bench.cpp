#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "bench/report.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "gl/window.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"

namespace edgelight::cli {
namespace {

constexpr std::array usual_sizes{Size{640, 480}, Size{1920, 1080}, Size{3840, 2160}};

/// Made only when its turn comes.
struct Subject {
  std::string name;
  std::function<Image()> make;
};

std::vector<Subject> subjects_of(const BenchCommand& command, const Common& common) {
  std::vector<Subject> subjects;
  for (const fs::path file : command.images) {
    kind_of(file);  // A name that is misspelt should not wait for the others.
    subjects.push_back({file.stem(), [=] { return load_image(file, common.preset.background); }});
  }
  std::vector scenes = command.scenes;
  if (scenes.empty() && subjects.empty()) scenes = {Scene::photos, Scene::noise, Scene::serpent};
  for (const Scene scene : scenes) {
    for (const Size size : common.mode.size ? std::vector{*common.mode.size}
                                            : std::vector(usual_sizes.begin(), usual_sizes.end())) {
      subjects.push_back({name_of(scene), [=] { return make_scene(scene, size); }});
    }
  }
  return subjects;
}

int save_scenes(const std::vector<Subject>& subjects, const fs::path& folder, IfExists if_exists) {
  make_folder(folder);
  for (const Subject& subject : subjects) {
    const Image image = subject.make();
    save_image(image.view(), folder / fmt::format("{}-{}.png", subject.name, image.size().height),
               if_exists);
  }
  return 0;
}

class Bench {
 public:
  Bench(std::vector<BenchJob> jobs, const Common& common)
      : jobs_(std::move(jobs)),
        common_(common),
        pipeline_(Queue(find_devices(common.device).front())) {
    const cl::Device& device = pipeline_.queue().device;
    report_ = {
        name_of(device), device.getInfo<CL_DRIVER_VERSION>(), "", common.preset.settings, {}};
    if (std::ranges::count(jobs_, BenchJob::frame) == 0) return;
    context_.emplace();
    bridge_.emplace(common.options());
    report_.renderer = gl::renderer();
    paths_ = common.path ? std::vector{bridge_->route().path()}
                         : std::vector(real_paths.begin(), real_paths.end());
  }

  void measure(const std::string& name, ImageView image) {
    for (const BenchJob job : jobs_) {
      if (job == BenchJob::frame) {
        measure_frames(name, image);
        continue;
      }
      report_.results.push_back({.scene = name,
                                 .size = image.size(),
                                 .job = job,
                                 .timing = time_kernels(pipeline_, image, report_.settings, job)});
    }
  }

  const Report& report() const { return report_; }

 private:
  void measure_frames(const std::string& name, ImageView image) {
    FrameBench bench(name, image, report_.settings, common_.preset.look);
    for (const Input input : values_of<Input>()) {
      for (const Path path : paths_)
        report_.results.push_back(bench.measure(bridge_.value(), path, input));
    }
  }

  std::vector<BenchJob> jobs_;
  const Common& common_;
  std::optional<gl::OffscreenContext> context_;
  std::optional<Bridge> bridge_;
  std::vector<Path> paths_;
  Pipeline pipeline_;
  Report report_;
};

}  // namespace

int run(const BenchCommand& command, const Common& common) {
  if (common.preset.auto_thresholds) throw UsageError("bench needs fixed thresholds, not --auto");
  const std::vector<Subject> subjects = subjects_of(command, common);
  if (!command.scene_folder.empty())
    return save_scenes(subjects, command.scene_folder, common.if_exists());
  for (const fs::path& file : {command.json, command.svg}) {
    if (!file.empty()) check_writable(file, common.if_exists());
  }

  constexpr auto all_jobs = values_of<BenchJob>();
  Bench bench(command.jobs.empty() ? std::vector(all_jobs.begin(), all_jobs.end()) : command.jobs,
              common);
  {
    Progress progress;
    for (double done = 0; const Subject& subject : subjects) {
      const Image image = subject.make();
      progress.show(done++ / static_cast<double>(subjects.size()),
                    fmt::format("{} {}x{}", subject.name, image.size().width, image.size().height));
      bench.measure(subject.name, image.view());
    }
  }

  const Report& report = bench.report();
  fmt::print(is_standard_stream(command.json) || is_standard_stream(command.svg) ? stderr : stdout,
             "{}", as_table(report));
  if (!command.json.empty()) write_file(command.json, as_json(report), common.if_exists());
  if (!command.svg.empty()) write_file(command.svg, as_svg(report), common.if_exists());
  for (const Measurement& row : report.results) {
    if (row.timing && row.timing->wrong_pixels > 0)
      fail("{}: the edges came out wrong, so the times mean nothing", row.scene);
  }
  return 0;
}

}  // namespace edgelight::cli
