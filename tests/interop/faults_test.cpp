// These need the sharing layer, and two devices under it.

#include <fmt/core.h>

#include "bench/scenes.hpp"
#include "support/gl_test.hpp"
#include "support/scratch.hpp"

namespace edgelight::test {
namespace {

using Step = Imitation::Step;
using testing::ElementsAre;
using testing::HasSubstr;

class InteropFaults : public GlTest {
 protected:
  void SetUp() override {
    if (imitation() == nullptr) GTEST_SKIP() << "OPENCL_LAYERS does not name the sharing layer";
  }

  Bridge::Notice noting() {
    notices_.clear();
    return [this](const std::string& line) { notices_.push_back(line); };
  }

  SharedImage photo_ = share(make_scene(Scene::photos, {333, 211}));
  std::vector<std::string> notices_;
};

constexpr std::array errors{-9999, -1000, -59};

TEST_F(InteropFaults, AutoSharesOnTheDeviceThatDrivesOpenGl) {
  const std::vector<cl::Device> devices = all_devices();
  ASSERT_GE(devices.size(), 2U);
  Bridge bridge({});
  EXPECT_EQ(bridge.route().path(), Path::share);
  EXPECT_EQ(bridge.route().pipeline().queue().device(), devices.back()());
  EXPECT_THAT(error_of([] { Bridge({"0", Path::share}); }), HasSubstr("no OpenCL device shares"));
}

TEST_F(InteropFaults, AnErrorAtAnyStepOfTheStartEndsInARightPictureAndOneReason) {
  for (const Step step : {Step::query, Step::create_context, Step::create_image, Step::acquire,
                          Step::kernel, Step::release}) {
    for (const int error : errors) {
      imitation()->faults = {step, error};
      const std::string reason =
          step == Step::query ? "no OpenCL device shares" : fmt::format("error {}", error);
      Bridge bridge({}, noting());
      EXPECT_TRUE(gives_right_edges(bridge, photo_));
      bridge.choose(Path::automatic);
      EXPECT_THAT(notices_, ElementsAre(HasSubstr(reason)));
      EXPECT_THAT(error_of([&] { bridge.choose(Path::share); }), HasSubstr(reason));
    }
  }
}

TEST_F(InteropFaults, AnErrorInMidRunEndsInARightPictureAndAReason) {
  for (const Step step : {Step::create_image, Step::acquire, Step::kernel, Step::release}) {
    for (const int error : errors) {
      imitation()->faults = {};
      Bridge bridge({}, noting());
      ASSERT_TRUE(gives_right_edges(
          bridge, share(make_scene(Scene::photos, {step == Step::create_image ? 100 : 333, 211}))));
      imitation()->faults = {step, error};
      EXPECT_TRUE(gives_right_edges(bridge, photo_, {.low = 10}));
      EXPECT_NE(bridge.route().path(), Path::share);
      EXPECT_THAT(notices_.back(), HasSubstr(fmt::format("error {}", error)));
    }
  }
}

TEST_F(InteropFaults, ANamedPathThatFailsInMidRunIsAnError) {
  Bridge bridge({"", Path::share});
  bridge.set_source(photo_);
  imitation()->faults = {Step::acquire, -9999};
  EXPECT_EQ(error_of([&] { bridge.run({}); }),
            "the share path failed: clEnqueueAcquireGLObjects failed with OpenCL error -9999");
}

TEST_F(InteropFaults, ScrambledPixelsAreFoundOutEvenIfTheyComeBackInOrder) {
  for (const auto& [in, out] :
       {std::pair(true, false), std::pair(false, true), std::pair(true, true)}) {
    imitation()->faults = {.scrambles_in = in, .scrambles_out = out};
    Bridge bridge({}, noting());
    EXPECT_TRUE(gives_right_edges(bridge, photo_));
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("share: a test pattern came back scrambled")));
  }
}

TEST_F(InteropFaults, SharingGoesOnWithBgraImagesOrWithoutR8) {
  for (const bool bgra : {true, false}) {
    imitation()->faults = {.stores_bgra = bgra, .refuses_r8 = !bgra};
    Bridge bridge({"", Path::share});
    EXPECT_TRUE(gives_right_edges(bridge, photo_));
    EXPECT_TRUE(
        gives_right_edges(bridge, share(make_scene(Scene::serpent, {200, 100})), {.blur = 0}));
  }
}

TEST_F(InteropFaults, AForcedCopyPathMakesNoSharingCall) {
  for (const Path path : {Path::pbo, Path::readback}) {
    Bridge bridge({"", path});
    EXPECT_TRUE(gives_right_edges(bridge, photo_));
  }
  EXPECT_EQ(imitation()->sharing_calls, 0);
}

TEST_F(InteropFaults, TheLayerItselfObjectsToEachBrokenRule) {
  const std::unique_ptr<Transport> transport = make_share(all_devices());
  const auto make_link = [&] {
    return transport->make_link(PixelFormat::rgba, {8, 8}, Access::kernels_read);
  };
  std::unique_ptr<Link> link = make_link();
  Pipeline pipeline(transport->queue());
  const Target target{Stage::source, Surface(transport->queue(), PixelFormat::rgba, {8, 8})};
  EXPECT_THROW(pipeline.enqueue(link->surface, {}, {&target, 1}), cl::Error);

  glBindTexture(GL_TEXTURE_2D, link->texture.id());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 9, 9, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_THROW(transport->hand_over({*link, {}, {}}), cl::Error);

  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  EXPECT_THROW(cl::ImageGL(transport->queue().context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0,
                           link->texture.id()),
               cl::Error);

  std::optional outlives_its_texture = make_link()->surface;
  outlives_its_texture.reset();
  EXPECT_THAT(std::exchange(imitation()->violations, {}),
              ElementsAre("used without acquire", "resized while shared", "incomplete texture",
                          "OpenGL was torn down first"));
}

}  // namespace
}  // namespace edgelight::test
