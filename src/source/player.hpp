#pragma once

#include "source/mailbox.hpp"

namespace edgelight {

/// Posts a reader's frames at their own times, and obeys the mailbox's Playback, until a stop.
void play(FrameReader& reader, Mailbox& mailbox, const std::stop_token& stop);

}  // namespace edgelight
