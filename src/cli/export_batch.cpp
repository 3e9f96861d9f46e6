#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <set>
#include <thread>

#include "base/fail.hpp"
#include "cli/console.hpp"
#include "cli/export.hpp"
#include "cli/interrupts.hpp"
#include "cli/renderer.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"

namespace edgelight::cli {
namespace {

constexpr unsigned max_workers = 16;

// Plain strings: a path weighs several times as much, and there may be a great many.
struct Task {
  std::string input;
  std::string output;
};

struct Plan {
  std::vector<Task> tasks;
  std::vector<std::string> failures;
};

std::string canonical_name(const fs::path& path) {
  std::error_code unreadable;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path), unreadable);
  return unreadable ? path : canonical;
}

void add_input(const fs::path& input, const fs::path& folder, Plan& plan) {
  const auto add = [&](const fs::path& file, fs::path relative) {
    plan.tasks.push_back({file, folder / relative.replace_extension(".png")});
  };
  if (!fs::is_directory(input))
    return add(input, is_standard_stream(input) ? "stdin" : input.filename());
  // The results of an earlier run into a subfolder are not inputs.
  const std::string results = fs::path(canonical_name(folder)) / "";
  const bool is_inside = !(fs::path(canonical_name(input)) / "").string().starts_with(results);
  const std::vector<fs::path> files = pictures_in(input, Subfolders::yes);
  if (files.empty()) fail("{}: there are no pictures in this folder", input.string());
  for (const fs::path& file : files) {
    if (!is_inside || !canonical_name(file).starts_with(results))
      add(file, file.lexically_relative(input));
  }
}

/// Leaves out whatever would land on an input or on another's output.
Plan make_plan(const ExportCommand& command) {
  Plan plan;
  for (const std::string& input : command.inputs) {
    try {
      add_input(input, command.output, plan);
    } catch (const std::exception& error) {
      plan.failures.emplace_back(error.what());
    }
  }
  std::set<std::string> inputs;
  for (const Task& task : plan.tasks) inputs.insert(canonical_name(task.input));
  std::map<std::string, std::string> claimed_by;
  std::erase_if(plan.tasks, [&](const Task& task) {
    const auto [claim, is_first] = claimed_by.emplace(canonical_name(task.output), task.input);
    const bool is_input = inputs.contains(claim->first);
    if (is_input) {
      plan.failures.push_back(
          fmt::format("{}: {} is an input, and is never overwritten", task.input, task.output));
    } else if (!is_first && canonical_name(claim->second) != canonical_name(task.input)) {
      plan.failures.push_back(
          fmt::format("{}: {} is taken by {}; export one of them to another folder", task.input,
                      task.output, claim->second));
    }
    return is_input || !is_first;
  });
  return plan;
}

SharedImage load(const Task& task, const Common& common) {
  check_writable(task.output, common.if_exists());
  if (moves(kind_of(task.input)))
    fail("{}: a video or a camera is exported on its own", task.input);
  return share(load_image(task.input, common.preset.background));
}

void save(const Image& result, const Task& task, const Common& common) {
  make_folder(fs::path(task.output).parent_path());
  save_image(result.view(), task.output, common.if_exists());
}

/// The renderer stays on this thread. A few files are being decoded ahead of it and encoded behind
/// it.
class Conveyor {
 public:
  Conveyor(Plan& plan, const Common& common, std::optional<Stage> stage)
      : plan_(plan), common_(common), stage_(stage) {}

  /// Returns how many files were written.
  std::size_t run() {
    load_ahead(0);
    Renderer renderer(common_, stage_);
    Progress progress;
    for (std::size_t index = 0; index < plan_.tasks.size() && !interrupted(); ++index) {
      progress.show(static_cast<double>(index) / static_cast<double>(plan_.tasks.size()),
                    fmt::format("{} of {}", index, plan_.tasks.size()));
      std::future<SharedImage> next = std::move(loading_.front());
      loading_.pop_front();
      load_ahead(index + 1);
      attempt([&] { detect(renderer, next.get(), plan_.tasks[index]); });
      settle(workers_);
    }
    settle(0);
    return written_;
  }

 private:
  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const std::exception& error) {
      plan_.failures.push_back(describe(error));
    }
  }

  void load_ahead(std::size_t first) {
    while (loading_.size() < workers_ && first + loading_.size() < plan_.tasks.size()) {
      loading_.push_back(std::async(std::launch::async, load,
                                    std::cref(plan_.tasks[first + loading_.size()]),
                                    std::cref(common_)));
    }
  }

  void detect(Renderer& renderer, const SharedImage& picture, const Task& task) try {
    saving_.push_back(
        std::async(std::launch::async, [result = renderer.render(picture), &task, this]() mutable {
          save(Image(std::move(result)), task, common_);
        }));
    if (common_.preset.auto_thresholds)
      say(fmt::format("{}: {}", task.input, renderer.picked_thresholds()));
  } catch (const std::exception& error) {
    fail("{}: {}", task.input, describe(error));
  }

  void settle(std::size_t may_remain) {
    for (; saving_.size() > may_remain; saving_.pop_front()) {
      attempt([&] {
        saving_.front().get();
        ++written_;
      });
    }
  }

  Plan& plan_;
  const Common& common_;
  std::optional<Stage> stage_;
  // More than the cores, so that one slow file leaves none of them idle.
  std::size_t workers_ = std::min(std::thread::hardware_concurrency() + 2, max_workers);
  std::deque<std::future<SharedImage>> loading_;
  std::deque<std::future<void>> saving_;
  std::size_t written_ = 0;
};

}  // namespace

int export_batch(const ExportCommand& command, const Common& common) {
  Plan plan = make_plan(command);
  catch_interrupts();
  const std::size_t written = Conveyor(plan, common, command.stage).run();
  for (const std::string& failure : plan.failures) say(failure);
  say(fmt::format("{}wrote {} {} to {}{}", interrupted() ? "interrupted; " : "", written,
                  written == 1 ? "picture" : "pictures", command.output.string(),
                  plan.failures.empty() ? "" : fmt::format("; {} failed", plan.failures.size())));
  if (interrupted()) return interrupted_status;
  return plan.failures.empty() ? 0 : 1;
}

}  // namespace edgelight::cli
