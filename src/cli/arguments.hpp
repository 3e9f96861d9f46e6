#pragma once

#include <optional>
#include <variant>

#include "cli/command.hpp"

namespace edgelight::cli {

struct Invocation {
  Common common;
  std::variant<WindowCommand, ExportCommand, ProbeCommand, InfoCommand, BenchCommand> command;
};

/// Gives nothing if it has answered --help or --version. Throws UsageError.
std::optional<Invocation> parse_arguments(int argc, const char* const* argv);

}  // namespace edgelight::cli
