#include "viewer/frame_timer.hpp"

#include <algorithm>

#include "bench/measure.hpp"

namespace edgelight::viewer {
namespace {

constexpr std::size_t max_pending = 8;

double& time_of(PhaseTimes& times, Phase phase) {
  return times.at(static_cast<std::size_t>(phase));
}

}  // namespace

void FrameTimer::begin_frame() {
  current_ = Pending();
  stopwatch_ = {};
}

void FrameTimer::after(Phase phase) {
  if (current_) time_of(current_->times, phase) += stopwatch_.lap_us();
}

void FrameTimer::add_launches(const std::vector<cl::Event>& launches) {
  if (current_) current_->launches = launches;
}

void FrameTimer::time_drawing(const std::function<void()>& draw) {
  if (!current_) return draw();
  stopwatch_ = {};
  glBeginQuery(GL_TIME_ELAPSED, current_->drawing.id());
  draw();
  glEndQuery(GL_TIME_ELAPSED);
  // A software renderer's timer leaves the drawing out, and there the CPU would do it next anyway.
  if (gl::is_software()) glFinish();
  after(Phase::draw);
  if (pending_.size() == max_pending) pending_.pop_front();
  pending_.push_back(std::move(*current_));
  current_.reset();
}

bool FrameTimer::Pending::is_ready() const {
  GLint drawn = GL_FALSE;
  glGetQueryObjectiv(drawing.id(), GL_QUERY_RESULT_AVAILABLE, &drawn);
  return drawn == GL_TRUE && std::ranges::all_of(launches, [](const cl::Event& launch) {
           return launch.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
         });
}

const std::deque<PhaseTimes>& FrameTimer::history() {
  for (; !pending_.empty() && pending_.front().is_ready(); pending_.pop_front()) {
    auto& [times, launches, drawing] = pending_.front();
    // The host's time from the first launch to the end of the hand-back includes any wait for the
    // kernels.
    const double on_host = time_of(times, Phase::kernels) + time_of(times, Phase::hand_back);
    time_of(times, Phase::kernels) = device_time_us(launches);
    time_of(times, Phase::hand_back) = std::max(on_host - time_of(times, Phase::kernels), 0.0);
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(drawing.id(), GL_QUERY_RESULT, &nanoseconds);
    time_of(times, Phase::draw) =
        std::max(time_of(times, Phase::draw), static_cast<double>(nanoseconds) / 1000);
    if (history_.size() == history_length) history_.pop_front();
    history_.push_back(times);
  }
  return history_;
}

}  // namespace edgelight::viewer
