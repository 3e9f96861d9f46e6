#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "bench/scenes.hpp"
#include "gl/pass.hpp"
#include "image/convert.hpp"
#include "support/gl_test.hpp"
#include "support/scratch.hpp"

namespace edgelight::test {
namespace {

using Paths = PathTest;
INSTANTIATE_TEST_SUITE_P(Interop, Paths, testing::ValuesIn(real_paths), path_name);

TEST_P(Paths, GiveOpenCvsEdgesForEveryFormat) {
  Cases cases(1);
  for (int i = 0; i < 40; ++i) {
    const Image large = cases.picture(all_formats.at(i % all_formats.size()),
                                      {cases.side(600) + 3, cases.side(300) + 1});
    const Size size{large.size().width - 3, large.size().height - 1};
    ASSERT_TRUE(gives_right_edges(
        bridge(), std::make_shared<ImageView>(large.view().crop({2, 1}, size)), cases.settings({})))
        << " in case " << i;
  }
  EXPECT_TRUE(gives_right_edges(bridge(), share(make_scene(Scene::photos, {3841, 2161}))));
}

TEST_P(Paths, CarryEveryStageInOneHandOver) {
  const SharedImage photo = share(make_scene(Scene::photos, {333, 211}));
  constexpr auto stages = values_of<Stage>();
  for (const Gray gray : {Gray::bt709, Gray::none}) {
    bridge().set_source(photo);
    bridge().run({{.gray = gray}, {stages.begin(), stages.end()}});
    for (const Stage stage : stages) {
      EXPECT_TRUE(same_pixels(bridge().route().result(stage).read().view(),
                              shared_pipeline().run(*photo, {.gray = gray}, stage).view()))
          << name_of(stage);
    }
  }
}

TEST_P(Paths, WeighAllColoursAsOpenCvDoes) {
  const SharedImage image = share(all_colours());
  bridge().set_source(image);
  bridge().run({{}, {Stage::gray}});
  EXPECT_TRUE(same(bridge().route().result(Stage::gray).read(), opencv_gray(*image, Gray::bt601)));
}

TEST_P(Paths, ReadPureRedAsRedAndBytesAsUnsigned) {
  const Bytes bgr{0, 0, 255, 128, 200, 254};
  bridge().set_source(std::make_shared<ImageView>(bgr, PixelFormat::bgr, Size{2, 1}));
  bridge().run({{}, {Stage::source}});
  const Image seen = bridge().route().result(Stage::source).read();
  EXPECT_THAT(Bytes(seen.bytes().begin(), seen.bytes().end()),
              testing::ElementsAre(255, 0, 0, 255, 254, 200, 128, 255));
}

// The host never waits between frames, and a draw keeps OpenGL busy, so any missing sync shows.
TEST_P(Paths, KeepAThousandNumberedFramesApartUnderLoad) {
  constexpr int frames = 1000;
  const Size size = gl::is_software() ? Size{96, 64} : Size{1920, 1080};
  const gl::Texture load(PixelFormat::rgba, size);
  const gl::Texture collected(PixelFormat::rgba, {2, frames});
  const gl::GrayPass busy;
  const gl::Framebuffer reader;
  Image frame(PixelFormat::rgba, size);
  std::ranges::fill(frame.bytes(), 0);
  for (int number = 0; number < frames; ++number) {
    for (const std::span<std::uint8_t> pixel : {frame.bytes().first(4), frame.bytes().last(4)}) {
      pixel[0] = number % 256;
      pixel[1] = number / 256;
    }
    bridge().set_source(std::make_shared<ImageView>(frame.view()));
    bridge().run({{}, {Stage::edges, Stage::source}});
    const gl::Texture& result = bridge().route().result(Stage::source);
    busy.draw(result.id(), load.id(), size);
    gl::attach(GL_READ_FRAMEBUFFER, reader, result.id());
    glBindTexture(GL_TEXTURE_2D, collected.id());
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, number, 0, 0, 1, 1);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 1, number, size.width - 1, size.height - 1, 1, 1);
  }
  const Image numbers = collected.read();
  for (int number = 0; number < frames; ++number) {
    const auto row = numbers.row(number);
    ASSERT_EQ(std::pair(row[0] + 256 * row[1], row[4] + 256 * row[5]), std::pair(number, number));
  }
}

struct Usage {
  std::array<std::ptrdiff_t, 3> objects;  ///< In OpenGL, open files, and OpenCL's memories.
  double host_megabytes;
  double gpu_megabytes;
};

Usage usage_now() {
  std::ptrdiff_t gl_objects = 0;
  for (GLuint id = 1; id < 20'000; ++id)
    gl_objects += glIsTexture(id) + glIsBuffer(id) + glIsFramebuffer(id);
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  constexpr GLenum free_kilobytes_nvx = 0x9049;  // Stays 0 on drivers that do not tell.
  const double free_on_gpu = gl::integer(free_kilobytes_nvx) / 1e3;
  gl::clear_errors();
  return {{gl_objects, std::distance(fs::directory_iterator("/proc/self/fd"), {}),
           imitation() != nullptr ? imitation()->live_memories : 0},
          pages * getpagesize() / 1e6,
          -free_on_gpu};
}

using InteropSwitching = GlTest;

TEST_F(InteropSwitching, FiveHundredSwitchesOfSizeAndPathLeakNothing) {
  Bridge bridge({});
  std::vector<Path> working;
  std::ranges::copy_if(real_paths, std::back_inserter(working),
                       [&](Path path) { return bridge.obstacle(path).empty(); });
  Cases cases(2);
  const auto switch_about = [&](int times) {
    for (int i = 0; i < times; ++i) {
      bridge.choose(working.at(cases.between(0, static_cast<int>(working.size()) - 1)));
      ASSERT_TRUE(gives_right_edges(
          bridge, share(cases.noise(PixelFormat::rgba,
                                    {cases.between(300, 500), cases.between(200, 300)}))));
    }
    // The same state to measure in, with every path's buffers at their largest.
    for (const Path path : working) {
      bridge.choose(path);
      ASSERT_TRUE(gives_right_edges(bridge, share(cases.noise(PixelFormat::rgba, {500, 300}))));
    }
  };
  switch_about(40);
  const Usage before = usage_now();
  switch_about(500);
  const Usage after = usage_now();
  EXPECT_EQ(after.objects, before.objects);
  // One texture lost at each switch would be 200 MB.
  EXPECT_LT(after.gpu_megabytes - before.gpu_megabytes, 20);
#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back.
  EXPECT_LT(after.host_megabytes - before.host_megabytes, 20);
#endif
}

TEST_F(InteropSwitching, APictureTooLargeForOpenGlIsRefusedAndTheLastOneStays) {
  Bridge bridge({});
  const SharedImage photo = share(make_scene(Scene::photos, {200, 100}));
  bridge.set_source(photo);
  EXPECT_THAT(error_of([&] {
                bridge.set_source(share(Image(PixelFormat::gray, {100'000, 1})));
              }),
              testing::HasSubstr("past this OpenGL driver's limit"));
  bridge.run({});
  EXPECT_TRUE(same(bridge.route().result(Stage::edges).read(), opencv_edges(*photo, {})));
}

}  // namespace
}  // namespace edgelight::test
