#include "view/preset.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <regex>
#include <sstream>

#include "base/fail.hpp"
#include "view/option_types.hpp"

namespace edgelight {
namespace {

constexpr std::size_t max_preset_bytes = 1 << 16;

CLI::Option* add_colour_option(CLI::App& app, const std::string& name, Colour& target,
                               const std::string& help) {
  const auto store = [&target, name](const std::string& text) {
    try {
      target = parse_colour(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return app.add_option_function<std::string>(name, store, help)->type_name("RRGGBB");
}

void add_edge_options(CLI::App& app, Preset& preset) {
  app.option_defaults()->group("Edges");
  Settings& settings = preset.settings;
  // A threshold that is asked for outranks a preset's `auto`.
  const auto add_threshold = [&](const std::string& name, double& target, const std::string& help) {
    const auto store = [&](double value) {
      target = value;
      preset.auto_thresholds = false;
    };
    app.add_option_function<double>(name, store, help)
        ->check(within(0, max_threshold))
        ->type_name("N");
  };

  add_threshold("--low", settings.low, "Weak edges are above this gradient (50)");

  add_threshold("--high", settings.high, "Strong edges are above this gradient (150)");
  app.add_flag("--auto", preset.auto_thresholds, "Pick both thresholds from the picture");
  app.add_option("--blur", settings.blur, "Sigma of the blur, from 0 (off) to 10 (1.4)")
      ->check(within(0, max_blur))
      ->type_name("SIGMA");
  app.add_option("--aperture", settings.aperture, "Size of the Sobel operator (3)")
      ->check(CLI::IsMember({3, 5, 7}).description(""))
      ->type_name("3|5|7");
  add_enum_option<Norm>(app, "--norm", settings.norm, "How gradients are measured (l1)");
  add_enum_option<Gray>(app, "--gray", settings.gray,
                        "The gray formula; none is Canny in colour (bt601)");
  add_colour_option(app, "--background", preset.background,
                    "What transparent pictures lie on (white)");
}

void add_look_options(CLI::App& app, Look& look) {
  app.option_defaults()->group("Look");
  add_enum_option<View>(app, "--view", look.view,
                        fmt::format("One of {} (edges)", CLI::detail::join(names<View>, ", ")))
      ->type_name("VIEW");
  add_colour_option(app, "--colour", look.colour, "Colour of the overlay");
  app.add_option("--opacity", look.opacity, "Opacity of the overlay, from 0 to 1")
      ->check(within(0, 1))
      ->type_name("N");
  app.add_option("--thickness", look.thickness, "Width of the lines in pixels, from 1 to 8")
      ->check(within(1, max_thickness))
      ->type_name("N");
  app.add_option("--wipe", look.wipe, "Where the wipe stands, from 0 to 1")
      ->check(within(0, 1))
      ->type_name("N");
  app.add_flag("--mirror", look.mirror, "Show the view mirrored; the edges stay the same");
  app.add_flag("--transparent", look.transparent, "Save the view's lines without a background");
}

}  // namespace

void add_preset_options(CLI::App& app, Preset& preset) {
  const std::string group = app.option_defaults()->get_group();
  add_edge_options(app, preset);
  add_look_options(app, preset.look);
  app.option_defaults()->group(group);
}

Preset load_preset(const fs::path& path) {
  const Bytes bytes = read_file(path, max_preset_bytes + 1);
  std::string text(bytes.begin(), bytes.end());
  if (text.size() > max_preset_bytes || text.find('\0') != std::string::npos) {
    fail("{}: not a preset, which is a short text file in UTF-8", path.string());
  }
  if (const std::string_view byte_order_mark = "\xef\xbb\xbf"; text.starts_with(byte_order_mark)) {
    text.erase(0, byte_order_mark.size());
  }

  std::ranges::replace(text, '\r', '\n');
  // CLI11 would take the # of a quoted colour for a comment.
  text = std::regex_replace(text, std::regex(R"((= *["']?)#([0-9a-fA-F]{6}))"), "$1$2");

  Preset preset;
  CLI::App reader;
  reader.allow_config_extras(CLI::config_extras_mode::error)->option_defaults()->ignore_case();
  add_preset_options(reader, preset);
  std::istringstream stream(text);
  try {
    reader.parse_from_stream(stream);
  } catch (const CLI::ArgumentMismatch& error) {
    fail("{}: {}; give each key once, and write decimals with a point", path.string(),
         error.what());
  } catch (const CLI::ConfigError& error) {
    fail("{}: {}; a line is an option without its dashes, as in low = 50", path.string(),
         error.what());
  } catch (const CLI::Error& error) {
    fail("{}: {}", path.string(), error.what());
  }
  if (std::ranges::all_of(reader.get_options(), &CLI::Option::empty))
    fail("{}: this preset holds no settings", path.string());
  return preset;
}

std::string to_text(const Preset& preset) {
  const auto& [settings, auto_thresholds, look, background] = preset;
  return fmt::format(
      "# An edgelight preset; use it with --config.\n"
      "{}\nblur = {}\naperture = {}\nnorm = \"{}\"\ngray = \"{}\"\nbackground = \"{}\"\n\n"
      "view = \"{}\"\ncolour = \"{}\"\nopacity = {}\nthickness = {}\nwipe = {}\nmirror = "
      "{}\ntransparent = {}\n",
      auto_thresholds ? "auto = true"
                      : fmt::format("low = {}\nhigh = {}", settings.low, settings.high),
      settings.blur, settings.aperture, name_of(settings.norm), name_of(settings.gray),
      to_hex(background), name_of(look.view), to_hex(look.colour), look.opacity, look.thickness,
      look.wipe, look.mirror, look.transparent);
}

}  // namespace edgelight
