#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "edgelight/error.hpp"
#include "gl/window.hpp"
#include "interop/bridge.hpp"
#include "interop/sharing_layer.hpp"
#include "support/oracle.hpp"

namespace edgelight::test {

/// Has a GL context: GLX with a display and EGL without. Under the sharing layer, a broken rule
/// fails the test.
class GlTest : public testing::Test {
 protected:
  void TearDown() override {
    if (Imitation* layer = imitation()) {
      EXPECT_THAT(layer->violations, testing::IsEmpty());
      *layer = {};
    }
  }

  /// Whether a path has to work here: the copies always, `share` under the layer, and all that
  /// EDGELIGHT_TEST_PATHS names.
  static bool is_required(Path path) {
    const char* named = std::getenv("EDGELIGHT_TEST_PATHS");
    return path >= Path::pbo || (path == Path::share && imitation() != nullptr) ||
           (named != nullptr &&
            std::string_view(named).find(name_of(path)) != std::string_view::npos);
  }

  static testing::AssertionResult gives_right_edges(Bridge& bridge, const SharedImage& image,
                                                    const Settings& settings = {}) {
    bridge.set_source(image);
    bridge.run({settings});
    return same(bridge.route().result(Stage::edges).read(), opencv_edges(*image, settings))
           << " on " << name_of(bridge.route().path());
  }

 private:
  gl::OffscreenContext context_;
};

/// Skipped, with the reason, for a path that this machine lacks.
class PathTest : public GlTest, public testing::WithParamInterface<Path> {
 protected:
  void SetUp() override {
    try {
      bridge_.emplace(Options{.device = "", .path = GetParam()});
    } catch (const Error& error) {
      ASSERT_FALSE(is_required(GetParam())) << error.what();
      GTEST_SKIP() << error.what();
    }
  }
  void TearDown() override {
    bridge_.reset();
    GlTest::TearDown();
  }
  Bridge& bridge() { return bridge_.value(); }

 private:
  std::optional<Bridge> bridge_;
};

inline const auto path_name = [](const testing::TestParamInfo<Path>& info) {
  return name_of(info.param);
};

}  // namespace edgelight::test
