#include "viewer/deck.hpp"

#include "base/fail.hpp"

namespace edgelight::viewer {

void Deck::open(const std::vector<std::string>& names) {
  std::vector<std::string> files;
  for (const std::string& name : names) {
    if (std::error_code missing; !fs::is_directory(name, missing)) {
      files.push_back(name);
      continue;
    }
    const std::vector<fs::path> pictures = pictures_in(name, Subfolders::no);
    if (pictures.empty()) fail("{}: there are no pictures in this folder", name);
    files.insert(files.end(), pictures.begin(), pictures.end());
  }
  if (files.empty()) files.emplace_back();
  start(files.front());
  names_ = std::move(files);
  position_ = 0;
}

void Deck::move(int by) {
  if (count() < 2) return;
  position_ = (position_ + count() + by) % count();
  start(names_[position_]);
}

void Deck::reopen(const SourceOptions& options) {
  options_ = options;
  start(names_[position_]);
}

void Deck::start(const std::string& name) {
  const SourceKind kind = kind_of(name);  // Throws while the old feed still runs.
  if (feed_) {
    feed_->request_stop();
    // A camera has to be closed before it can be opened in another mode.
    if (feed_->kind() != SourceKind::camera) stopping_.push_back(std::move(feed_));
    feed_.reset();
  }
  feed_ = std::make_unique<Feed>(name, kind, options_, [this] {
    news_ = true;
    wake_();
  });
}

bool Deck::take_news() {
  std::erase_if(stopping_, [](const auto& feed) { return feed->mailbox().status().finished; });
  return news_.exchange(false);
}

std::string title_of(const std::string& name) {
  return name.empty() ? "Sample" : fs::path(name).filename().string();
}

}  // namespace edgelight::viewer
