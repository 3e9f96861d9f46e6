#pragma once

#include <string>

#include "view/preset.hpp"

// Code that gives exactly the edges that these settings give for an opaque picture in `file`.

namespace edgelight {

std::string as_python(const Preset& preset, const std::string& file);
std::string as_cpp(const Preset& preset, const std::string& file);
/// The command reads transparent pictures and video too.
std::string as_command(const Preset& preset, const std::string& file, bool is_video);

}  // namespace edgelight
