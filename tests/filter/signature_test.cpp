// What is read from a user's kernel without a compiler.

#include <gmock/gmock.h>

#include "filter/user/subscripts.hpp"
#include "support/oracle.hpp"
#include "support/scratch.hpp"
#include "support/user_kernels.hpp"
#include "view/kernel_choice.hpp"

namespace edgelight::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum user::Binding::Gets;

std::vector<user::Binding::Gets> bound(const std::shared_ptr<const user::Kernel>& kernel) {
  std::vector<user::Binding::Gets> all;
  for (const user::Binding& binding : kernel->bindings) all.push_back(binding.gets);
  return all;
}

TEST(Signature, ArgumentsAreBoundByTypeAndNameInAnyOrder) {
  EXPECT_THAT(bound(kernel_with("__write_only image2d_t dst, unsigned int index, image2d_t src")),
              ElementsAre(output, index, picture));
  EXPECT_THAT(
      bound(kernel_with("const int imageHeight, __global uchar4 *const restrict out, "
                        "uchar4 const __global* in, ushort WIDTH, float width2, float time")),
      ElementsAre(height, output, picture, width, slider, time));
  EXPECT_THAT(bound(kernel_with("read_only image2d_t previous, const sampler_t s, long frame, "
                                "global const uchar4 edges[], write_only image2d_t o")),
              ElementsAre(previous, sampler, index, edges, output));
  EXPECT_THAT(bound(kernel_with("global uchar4* o, int rows, int cols, int w, float height")),
              ElementsAre(output, height, width, slider, slider));
}

TEST(Signature, MacrosTypedefsCommentsAndBranchesAreFollowed) {
  const auto kernel = kernel_of(R"(
    #define IN const __global \
        pixel*
    #define ROW(n) get_global_id(n)
    typedef uchar4 pixel;
    /* kernel void commented(int a) {} */
    #if 0
    kernel void old(int a) {}
    #elif defined(__OPENCL_VERSION__)
    kernel void mine(IN a, global pixel* b);
    __kernel __attribute__((vec_type_hint(float4))) void mine(IN a, // the "input", (a
    #ifdef UNSET
        float3 never,
    #endif
        global pixel* b) { printf("} kernel void x(", '}'); b[ROW(1)] = 0; }
    #else
    kernel void other(int a) {}
    #endif)");
  EXPECT_THAT(kernel->names, ElementsAre("mine"));
  EXPECT_THAT(bound(kernel), ElementsAre(picture, output));
  EXPECT_EQ(kernel->signature.dimensions, 2);
}

TEST(Signature, OnlyWhatAKernelCallsDecidesItsLaunch) {
  const std::string text =
      "int row(void) { barrier(0); return get_global_id(1); } int down(void) { return row(); }"
      "kernel void flat(global uchar4* o, int filterWidth) { get_global_id(0); }"
      "__attribute__((reqd_work_group_size(8, 8, 1))) kernel void tiled(global uchar4* o) { "
      "down(); }";
  EXPECT_EQ(kernel_of(text, "flat")->signature.dimensions, 1);
  EXPECT_THAT(bound(kernel_of(text, "flat")), ElementsAre(output, slider));
  const user::Signature tiled = kernel_of(text, "tiled")->signature;
  EXPECT_TRUE(tiled.dimensions == 2 && tiled.has_barrier);
}

TEST(Signature, ANoteGivesASlidersRangeAndOutranksItsName) {
  const auto kernel = kernel_of(
      "//! gain is the brightness\n//!gain -1.5 2.0f .5 and a remark\n//! lineWidth 1 9 3\n"
      "kernel void k(global uchar4* o, float gain, int lineWidth) { get_global_id(0); }");
  const Parameter& gain = kernel->bindings[1].slider.value();
  EXPECT_THAT((std::array{gain.min, gain.max, gain.initial}), ElementsAre(-1.5, 2, 0.5));
  EXPECT_EQ(user::parameters_of(kernel)["set lineWidth"], 3);
  EXPECT_EQ(kernel->signature.dimensions, 1);
}

TEST(Signature, WhatCannotRunIsNamedWithItsLineAndTheCure) {
  const std::string out = "write_only image2d_t o,\n";
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<std::string, const char*>>{
           {out + "constant float* mask",
            "mine.cl:2: nothing can be bound to 'mask' (constant float*)"},
           {out + "global const unsigned char* in", "'in' (global uchar*); pixels come as"},
           {out + "local float* tile", "'tile' (local float*); declare it in the kernel's body"},
           {out + "int2 size", "'size' (int2); an argument is"},
           {out + "read_write image2d_t io", "in place of read_write"},
           {out + "float", "mine.cl:2: an argument needs a type and a name"},
           {"global uchar4* in, global uchar4* out", "make the input `global const uchar4*`"},
           {"image2d_t in", "mine.cl:1: mine has no output"},
           {out + "int n //! n 0 9 0.5\n", "mine.cl:2: 'n' is of type int, which cannot hold 0.5"},
           {out + "int n //! n 0 9\n", "a range is `//! n MIN MAX DEFAULT`"}}) {
    const std::string& list = arguments;
    EXPECT_THAT(error_of([&] { kernel_with(list); }), HasSubstr(message));
  }
  EXPECT_THAT(error_of([] { kernel_with("global uchar4* o", "barrier(0);"); }),
              HasSubstr("reqd_work_group_size"));
  EXPECT_THAT(error_of([] { kernel_of("kernel void k(global uchar4* o) {}"); }),
              HasSubstr("runs once for each pixel"));
  EXPECT_THAT(error_of([] { kernel_of("void f() {}"); }), HasSubstr("mine.cl: it has no kernel"));
  const std::string two = "kernel void a(int x) {} kernel void b(int x) {}";
  EXPECT_THAT(error_of([&] { kernel_of(two); }), HasSubstr("a, b; choose one, as in mine.cl:a"));
  EXPECT_THAT(error_of([&] { kernel_of(two, "c"); }), HasSubstr("no kernel 'c', only a, b"));
}

TEST(Signature, MacrosWithoutEndAreRefused) {
  std::string text = "#define M0 x\n";
  for (int level = 1; level < 12; ++level)
    text += fmt::format("#define M{0} M{1} M{1} M{1} M{1} M{1} M{1}\n", level, level - 1);
  EXPECT_THAT(error_of([&] { kernel_of(text + "M11"); }), HasSubstr("its macros have no end"));
}

TEST(Signature, ADamagedExampleIsEitherReadOrRefusedWithItsName) {
  constexpr std::array scraps{
      "#if ", "#else\n",      "#define ",      "(",        ")", "{",   "}", ",", "/*", "\"",
      "\\\n", "kernel void ", "__attribute__", "typedef ", ";", "\n#", "*"};
  Cases cases(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text(example_text(example_kernels.at(round % example_kernels.size())));
    for (int edits = cases.between(1, 4); edits > 0; --edits) {
      text.replace(cases.between(0, static_cast<int>(text.size())), cases.between(0, 40),
                   scraps.at(cases.between(0, scraps.size() - 1)));
    }
    ASSERT_THAT(error_of([&] { kernel_of(text); }),
                testing::AnyOf("nothing was thrown", testing::StartsWith("mine.cl:")))
        << text;
  }
}

TEST(Signature, LimitingSubscriptsOnlyAddsToAnyText) {
  constexpr std::array scraps{"global uchar4* p,",
                              "p",
                              "p[",
                              "[",
                              "]",
                              "#define p ",
                              "#define M(a) ",
                              "a[",
                              "\n",
                              "return ",
                              "-",
                              "(",
                              ")",
                              "{",
                              ">",
                              "/*",
                              "\"",
                              "typedef ",
                              ";"};
  Cases cases(1);
  int changed = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = scraps[0];
    for (int left = cases.between(0, 30); left > 0; --left)
      text += scraps.at(cases.between(0, scraps.size() - 1));
    const std::string limited = user::with_limited_subscripts(text);
    changed += limited != text ? 1 : 0;
    std::size_t found = 0;
    for (const char letter : limited) found += found < text.size() && letter == text[found] ? 1 : 0;
    ASSERT_EQ(found, text.size()) << text;
    ASSERT_EQ(std::ranges::count(limited, '\n'), std::ranges::count(text, '\n')) << text;
  }
  EXPECT_GT(changed, 100);
}

TEST(KernelChoice, MovedSlidersAndCannysSettingsOutlastANewVersion) {
  const auto version = [](const std::string& notes) {
    return kernel_with("global uchar4* o, float moved, float left, int cut\n" + notes);
  };
  Preset preset;
  preset.parameters["low"] = 7;
  preset.look.view = View::overlay;
  use_kernel(preset, version("//! cut 0 99 1\n"));
  set_argument(preset.parameters, "moved=0.25");
  set_argument(preset.parameters, "cut = 50");
  use_kernel(preset, version("//! cut 0 9 1\n//! left 0 9 4\n//! moved 0 9 4\n"));
  const Parameters& now = preset.parameters;
  EXPECT_THAT((std::array{now["set moved"], now["set left"], now["set cut"]}),
              ElementsAre(0.25, 4, 9));
  EXPECT_EQ(preset.look.view, View::edges);
  use_kernel(preset, nullptr);
  EXPECT_EQ(preset.parameters, canny::parameters_of({.low = 7}));
}

}  // namespace
}  // namespace edgelight::test
