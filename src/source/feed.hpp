#pragma once

#include <thread>

#include "source/camera.hpp"
#include "source/mailbox.hpp"
#include "source/source.hpp"

namespace edgelight {

/// A source on a thread of its own. A file is loaded again when it changes, a video plays, and a
/// camera is waited for while it is unplugged. Nothing here blocks but the destructor, which waits
/// for a decoder that is at work.
class Feed {
 public:
  /// Whatever goes wrong is reported to the mailbox.
  Feed(std::string name, SourceKind kind, const SourceOptions& options,
       std::function<void()> on_news);

  const std::string& name() const { return name_; }
  SourceKind kind() const { return kind_; }
  Mailbox& mailbox() { return mailbox_; }
  void request_stop() { thread_.request_stop(); }

 private:
  void run(const std::stop_token& stop, const SourceOptions& options);

  std::string name_;
  SourceKind kind_;
  Mailbox mailbox_;
  std::jthread thread_;
};

/// Posts a camera's frames until a stop, and opens it again whenever it has failed.
void keep_capturing(const std::function<std::unique_ptr<CameraReader>()>& open, Mailbox& mailbox,
                    const std::stop_token& stop);

}  // namespace edgelight
