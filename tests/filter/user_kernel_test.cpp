// A user's kernel on every path.

#include <opencv2/imgproc.hpp>

#include "bench/scenes.hpp"
#include "filter/user/build_log.hpp"
#include "filter/user/launcher.hpp"
#include "support/gl_test.hpp"
#include "support/scratch.hpp"
#include "support/user_kernels.hpp"
#include "view/kernel_choice.hpp"

namespace edgelight::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr const char* images = "read_only image2d_t in, write_only image2d_t out";
constexpr const char* buffers = "global const uchar4* in, global uchar4* out, int width";

Frame photo() { return frame_of(make_scene(Scene::photos, {333, 211})); }

Image output_of(Engine& engine, const Frame& frame, const Parameters& parameters,
                std::uint64_t index = 0) {
  return Image(
      engine
          .run(frame,
               {.parameters = parameters, .outputs = {"output"}, .read = true, .index = index})
          .frames.at(0)
          .view());
}

/// With alpha, which has to be opaque.
testing::AssertionResult is(const Image& found, const cv::Mat& rgb) {
  cv::Mat rgba;
  cv::cvtColor(rgb, rgba, rgb.channels() == 1 ? cv::COLOR_GRAY2RGBA : cv::COLOR_RGB2RGBA);
  const double error = cv::norm(as_mat(found.view()), rgba, cv::NORM_INF);
  return error == 0 ? testing::AssertionSuccess()
                    : testing::AssertionFailure() << "off by " << error;
}

cv::Mat rgb_of(const Frame& frame) {
  return opencv_gray(to_rgba(frame).view(), Gray::none).clone();
}

class UserKernels : public PathTest {
 protected:
  Image output(const std::string& arguments, const std::string& body, const Frame& frame) {
    return output_of(engine(), frame, user::parameters_of(kernel_with(arguments, body)));
  }
};
INSTANTIATE_TEST_SUITE_P(InteropKernels, UserKernels, testing::ValuesIn(real_paths), path_name);

TEST_P(UserKernels, ReadAndWriteEveryLevelAsFloatsIntegersAndBytes) {
  Cases cases(1);
  const std::string linear = "const sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;";
  for (const auto& [arguments, body] : std::initializer_list<std::pair<const char*, std::string>>{
           {images, "write_imagef(out, at, 1 - read_imagef(in, at));"},
           {images, linear + "write_imageui(out, at, 255 - read_imageui(in, s, at));"},
           {images, "write_imagef(out, at, convert_float4(255 - read_imagei(in, at)) / 255);"},
           {images,
            "const sampler_t s = CLK_NORMALIZED_COORDS_FALSE; write_imagef(out, at, 1 - "
            "read_imagef(in, s, at));"},
           {buffers, "out[y * width + x] = ~in[y * width + x];"}}) {
    const Parameters invert = user::parameters_of(kernel_with(arguments, body));
    for (const Layout layout : {Layout::rgba, Layout::bgr, Layout::gray, Layout::yuv420}) {
      const Frame frame = noise_frame(cases, {layout, {131, 67}});
      EXPECT_TRUE(is(output_of(engine(), frame, invert), ~rgb_of(frame))) << body;
    }
  }
}

TEST_P(UserKernels, HaveOneWorkItemForEachPixelInOneDimensionOrTwo) {
  const Frame frame = photo();
  const auto flat =
      kernel_of("kernel void k(global uchar4* p) { p[get_global_id(0)] ^= (uchar)1; }");
  EXPECT_TRUE(is(output_of(engine(), frame, user::parameters_of(flat)),
                 rgb_of(frame) ^ cv::Scalar::all(1)));
  const Image facts = output(
      "write_only image2d_t out, sampler_t s, image2d_t in, int width, uint height",
      "write_imageui(out, at, (uint4)(get_global_size(0) == width && width == 333,"
      "get_global_size(1) == height && height == 211, read_imageui(in, s, (int2)(-5, -5)).x, 0));",
      frame);
  EXPECT_TRUE(is(facts, cv::Mat(211, 333, CV_8UC3, cv::Scalar(1, 1, frame.view().row(0)[0]))));
}

TEST_P(UserKernels, GetBlackWhereTheyWriteNothingOrReadJustOutside) {
  const Frame frame = photo();
  cv::Mat lowered = cv::Mat::zeros(211, 333, CV_8UC3);
  rgb_of(frame).rowRange(0, 208).copyTo(lowered.rowRange(3, 211));
  output(images, "write_imagef(out, at, 1);", frame);
  EXPECT_TRUE(is(
      output(images, "if (y > 2) write_imagef(out, at, read_imagef(in, (int2)(x, y - 3)));", frame),
      lowered));
  EXPECT_TRUE(is(output(buffers, "out[y * width + x] = in[(y - 3) * width + x];", frame), lowered));
}

TEST_P(UserKernels, WriteNothingOutsideAnImage) {
  const Frame frame = photo();
  EXPECT_TRUE(
      is(output(images,
                "write_imagef(out, at, read_imagef(in, at)); write_imagef(out, at * 300 + 333, 1);"
                "write_imageui(out, -1 - at, 255);",
                frame),
         rgb_of(frame)));
}

TEST_P(UserKernels, GetCannysEdgesWithItsSettings) {
  const Frame frame = photo();
  Parameters parameters =
      user::parameters_of(kernel_with("image2d_t edges, write_only image2d_t out, int low",
                                      "write_imageui(out, at, read_imageui(edges, at) / low);"));
  parameters["low"] = 20;
  parameters["set low"] = 3;
  EXPECT_TRUE(
      is(output_of(engine(), frame, parameters), opencv_edges(frame.view(), {.low = 20}) / 3));
}

TEST_P(UserKernels, GetTheOutputOfTheFrameBeforeWithItsAlpha) {
  Parameters parameters = user::parameters_of(
      kernel_with("image2d_t previous, write_only image2d_t out, int index, float time, int step",
                  "uint4 old = read_imageui(previous, at);"
                  "write_imageui(out, at, (uint4)(old.x + step, old.w, time * 10, index + 100));"));
  const auto gives = [&](const Frame& frame, int index, const cv::Scalar& colour) {
    return is(output_of(engine(), frame, parameters, index), cv::Mat(211, 333, CV_8UC3, colour));
  };
  EXPECT_TRUE(gives(photo(), 0, {1, 255, 0}));
  Frame second = photo();
  second.stamp.time = 2.5;
  EXPECT_TRUE(gives(second, 1, {2, 100, 25}));
  parameters["set step"] = 5;
  EXPECT_TRUE(gives(second, 1, {6, 100, 25}));
  EXPECT_TRUE(gives(photo(), 2, {11, 101, 0}));
  EXPECT_TRUE(gives(photo(), 0, {5, 255, 0}));
}

TEST_P(UserKernels, AreBlamedForTheirOwnErrorsByTheirOwnLines) {
  const Frame frame = photo();
  try {
    output(images, "\nwrite_imagef(out, at, nonsense);", frame);
    ADD_FAILURE();
  } catch (const FilterFault& fault) {
    EXPECT_STREQ(fault.what(), "mine.cl: it does not compile");
    EXPECT_THAT(fault.log,
                Contains(testing::AllOf(HasSubstr("mine.cl:4:"), HasSubstr("nonsense"))));
  }
  EXPECT_EQ(engine().obstacle(GetParam()), "");
  EXPECT_TRUE(gives_right_edges(engine(), frame));
}

/// Takes the device for a GPU, even if it is none.
class Subscripts : public testing::Test {
 protected:
  Image output(const std::string& text) {
    return output_of(engine_, frame, user::parameters_of(kernel_of(text)));
  }
  static std::string with_body(const std::string& body) {
    return fmt::format("kernel void k({}) {{ long i = get_global_id(0); {} }}", buffers, body);
  }
  static Limits gpu_limits() {
    Limits limits = limits_of(find_devices("").front());
    limits.traversal = Traversal::gpu;
    return limits;
  }

  const Frame frame = photo();

 private:
  Engine engine_{{.limits = gpu_limits()}};
};

// Written in all the ways that have to be limited, among declarations that must stay as they are.
constexpr const char* far_addresses = R"(
  #define N 2
  #define AT(p, i) (p)[i]
  #define DECLARE(n) int n##1[N], n##2[N]; n##1[0 * i] = 0
  #define LAST in[far]
  typedef global const uchar* Bytes;
  static Bytes byte(Bytes all, long i) { return &all[i]; }
  kernel void k(global const uchar4* in, global uchar4* out) {
    const long i = get_global_id(0), far = 1L << 40, n = get_global_size(0);
    int a[N] = {1, 1}, b[N][N]; local int shared[N]; DECLARE(c);
    struct { int in[N]; } s, *t = &s;
    int4 vector = 1;
    b[i % 2][i % 2] = s.in[i % 2] = t->in[i % 2] = AT(shared, i % 2) = a[i % 2] * vector[i % 4];
    Bytes bytes[] = {byte((Bytes)in, far), &((Bytes)in)[far]};
    bool are_limited = &in[far] - in == n && out - &AT(out, -far) == n && &LAST - in == n &&
                       bytes[0] - (Bytes)in == 4 * n && bytes[1] == bytes[0];
  #if N == 3
  #else
    are_limited &= &(in + 1 /* one */)[far] - in == n + 1;
  #endif
    out[i] = (uchar)(are_limited + b[i % 2][i % 2]);
  })";

TEST_F(Subscripts, ThatAreFarOutReadBlackAndWriteNothing) {
  // First without touching memory, since a GPU may not recover from a crash.
  ASSERT_TRUE(is(output(far_addresses), cv::Mat(211, 333, CV_8UC3, cv::Scalar::all(2))));
  EXPECT_TRUE(is(
      output(with_body(
          "out[i] = in[i] | in[(i + 1) * 100000] | in[-1 - i * 100000]; out[(i + 1) << 20] = 9;")),
      rgb_of(frame)));
}

TEST_F(Subscripts, ThatAreRightKeepTheirMeaning) {
  cv::Mat turned;
  cv::flip(rgb_of(frame), turned, -1);
  const std::string backwards =
      "global const uchar* last = (global const uchar*)&in[get_global_size(0) - 1];"
      "out[i].x = (last++)[-4 * i]; out[i].y = last[-4 * i]; out[i].z = last[1 - 4 * i];";
  EXPECT_TRUE(is(output(with_body(backwards)), turned));
  // This one does not compile with its subscripts limited.
  EXPECT_TRUE(is(output(with_body("float* rows[1 + 1];" + backwards)), turned));
}

TEST_P(UserKernels, ThatMiscountReadBlackAndWriteNothing) {
  if (!is_cpu(find_devices("").front())) GTEST_SKIP() << "Subscripts has this for a GPU";
  const Frame frame = photo();
  EXPECT_TRUE(
      is(output(buffers,
                "int i = y * width + x; out[4 * i + 333 * 211] = 9;"
                "out[i] = in[i] | in[1000 * i + 333 * 211] | in[0U - 1 - i] | in[-1 - 999 * i];",
                frame),
         rgb_of(frame)));
}

TEST(BuildLog, NvidiasPlacesInTheWholeProgramBecomeTheUsersOwn) {
  const std::string program =
      user::program_text(*kernel_with(images, "\nwrite_imagef(out, at, nonsense);"));
  const auto line_with = [&](const char* text) {
    return 1 + std::ranges::count(program.substr(0, program.find(text)), '\n');
  };
  const std::string log = fmt::format(
      "<kernel>:{}:23: error: nonsense\n  quoted\n<kernel>:{}:1: note: candidate\n  quoted\n",
      line_with("nonsense"), line_with("void edgelight_write_imagef"));
  EXPECT_THAT(user::users_lines_of(log, program),
              testing::ElementsAre("mine.cl:4:23: error: nonsense", "  quoted"));
}

TEST_P(UserKernels, ThatShipGiveThePixelsThatTheyGiveWithoutOpenGl) {
  for (const char* name : example_kernels) {
    const Parameters parameters = user::parameters_of(load_kernel(name));
    Cases cases(1);
    for (std::uint64_t index = 0; index < 3; ++index) {
      const Frame frame = index == 1 ? noise_frame(cases, {Layout::yuv420, {333, 211}}) : photo();
      const Image found = output_of(engine(), frame, parameters, index);
      EXPECT_TRUE(same_pixels(found.view(),
                              output_of(shared_runner().engine(), frame, parameters, index).view()))
          << name;
      EXPECT_FALSE(same_pixels(found.view(), to_rgba(frame).view())) << name;
    }
  }
}

}  // namespace
}  // namespace edgelight::test
