"""--kernel and --set."""
import json
import os
import signal
from pathlib import Path

import cv2
import numpy as np
import pytest

from clips import make_clip
from helpers import canny, cpu_device, edgelight, exported, read, refusal, same

SCALE = """//! gain 0 2 1
kernel void scale(read_only image2d_t in, write_only image2d_t out, float gain) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(out, at, convert_uint4(convert_float4(read_imageui(in, at)) * gain));
}
"""


@pytest.fixture
def scale(photo):
    Path("scale.cl").write_text(SCALE)
    return "--kernel", "scale.cl"


def test_a_kernel_takes_cannys_place_in_each_view(photo, scale):
    half = (*scale, "--set", "gain=0.5")
    assert same(exported("photo.png", *scale), photo)
    assert same(exported("photo.png", *half, "--crop", "99x50+7+9"), photo[9:59, 7:106] // 2)
    assert same(exported("photo.png", *half, "--mirror"), photo[:, ::-1] // 2)
    wiped = exported("photo.png", *half, "--view", "wipe")
    assert same(wiped[:, :290], photo[:, :290]) and same(wiped[:, 300:], photo[:, 300:] // 2)


def test_cannys_options_and_stages_are_for_a_kernel_that_takes_edges(photo):
    assert same(exported("photo.png", "--kernel", "trails", "--low", 20), canny(photo, 20))
    assert same(
        exported("photo.png", "--kernel", "trails", "--auto"), exported("photo.png", "--auto")
    )


@pytest.mark.parametrize(
    "options, message",
    [
        (["--low", 5], "--low has no effect on a kernel that has no argument named edges"),
        (["--stage", "thin"], "needs a --kernel that has an argument named edges"),
        (["--view", "overlay"], "these can: edges (its output), wipe, source"),
        (["--thickness", 2], "--thickness has no effect with a kernel"),
        (["--view", "source"], "--kernel has no effect"),
        (["--set", "gian=1"], "scale has no slider 'gian', only gain"),
        (["--set", "gain=3"], "gain must be from 0 to 2, not 3"),
        (["--set", "gain=nan"], "gain must be from 0 to 2"),
        (["--set", "gain="], "NAME=NUMBER"),
    ],
)
def test_what_makes_no_sense_is_a_usage_error(scale, options, message):
    assert message in refusal("export", "photo.png", "-o", "a.png", *scale, *options, status=2)


def test_a_missing_or_foreign_file_is_named(photo):
    def message(choice):
        return refusal("export", "photo.png", "-o", "a.png", "--kernel", choice)

    os.mkfifo("pipe.cl")
    assert "no.cl: No such file" in message("no.cl:name")
    assert "photo.png: not a kernel" in message("photo.png")
    assert "pipe.cl: a kernel has to be in an ordinary file" in message("pipe.cl")
    assert "one of the examples: gray, sobel" in message("sobol")


def test_a_build_error_is_printed_once_with_the_users_lines_and_nothing_is_written(scale):
    Path("tools.h").write_text("#pragma once\n\nfloat twice(float x) { return 2 * y; }\n")
    Path("scale.cl").write_text('#include "tools.h"\n' + SCALE.replace("* gain", "* gian"))
    cv2.imwrite("other.png", read("photo.png"))
    log = edgelight("export", "photo.png", "other.png", "-o", "out", *scale, status=1).stderr
    assert log.count("does not compile") == 1 and "tools.h:3:" in log and "scale.cl:5:" in log
    assert not list(Path().glob("out/*"))


def test_a_change_in_an_included_file_is_seen_and_no_such_file_is_replaced(photo, scale):
    Path("scale.cl").write_text('#include "k.ppm"\n' + SCALE.replace("* gain", "* FACTOR"))
    for factor in 1, 0:
        Path("k.ppm").write_text(f"#define FACTOR {factor}\n")
        assert same(exported("photo.png", *scale), photo * factor)
    assert "k.ppm" in refusal("export", "photo.png", "-o", "k.ppm", "--force", *scale)


@pytest.mark.parametrize(
    "encoding, ending", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_as_editors_save_it_is_the_same_kernel(photo, scale, encoding, ending):
    text = "// größer\n" + SCALE.replace("0 2 1", "0 2 0.5").replace(" image2d", "\xa0image2d")
    Path("scale.cl").write_bytes(text.replace("\n", ending).encode(encoding))
    assert same(exported("photo.png", *scale), photo // 2)


def test_a_preset_finds_its_kernel_beside_itself_whatever_that_is_called(photo):
    os.mkdir("kit")
    Path('kit/a #"1:b.cl').write_text(SCALE + SCALE.replace("scale", "other"))
    Path("kit/p.toml").write_text('set = "gain=0.5"\nkernel = "a #\\"1:b.cl:other" # mine\n')
    assert same(exported("photo.png", "--config", "kit/p.toml"), photo // 2)
    assert same(exported("photo.png", "--config", "kit/p.toml", "--set", "gain=1"), photo)
    assert same(exported("photo.png", "--config", "kit/p.toml", "--kernel", "none"), canny(photo))


def test_frames_are_numbered_and_timed_and_an_unset_argument_is_pointed_out(with_ffmpeg):
    make_clip("clip.mkv", "-r", 25, frames=4)
    Path("k.cl").write_text(
        "kernel void k(write_only image2d_t o, unsigned int index, float time, int level) {\n"
        "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "  write_imageui(o, at, (uint4)(level, rint(time * 25), index, 0));\n}\n"
    )
    edgelight("export", "clip.mkv", "-o", "%d.png", "--kernel", "k.cl", "--set", "level=200")
    frames = map(read, sorted(Path().glob("*.png")))
    assert [np.unique(f.reshape(-1, 3), axis=0).tolist() for f in frames] == [
        [[n, n, 200]] for n in range(4)
    ]
    remark = edgelight("export", "clip.mkv", "-o", "a.mkv", "--kernel", "k.cl").stderr
    assert "k.cl: level is 1; --set level=VALUE" in remark


def test_a_first_run_on_rgba_proves_the_device(tmp_path):
    cold = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    shown = exported("pattern", "--frames", 1, "--size", "64x48", "--kernel", "gray", env=cold)
    assert shown.std() > 0 and same(shown[..., 0], shown[..., 2])


def test_the_usual_mix_ups_of_floats_and_integers_are_pointed_out(scale):
    Path("scale.cl").write_text(SCALE.replace("read_imageui", "read_imagef"))
    log = edgelight("export", "photo.png", "-o", "a.png", *scale, "--set", "gain=0.9").stderr
    assert "all one colour" in log
    Path("scale.cl").write_text(SCALE.replace("write_imageui", "write_imagef"))
    log = edgelight("export", "photo.png", "-o", "b.png", *scale, status=1).stderr
    assert "scale.cl:4:" in log and "go with float4" in log and "prelude" not in log


def test_bench_times_a_kernel_on_each_path(scale):
    edgelight("bench", "--size", "160x120", "--json", "a.json", *scale)
    report = json.loads(Path("a.json").read_text())
    assert report["filter"] == "scale" and report["settings"] == {"set gain": 1}
    assert sum(row.get("wrong_pixels") == 0 for row in report["results"]) >= 2
    assert "--job frame" in refusal("bench", "--job", "canny", *scale, status=2)


def test_a_kernel_that_goes_astray_is_named(photo):
    Path("wild.cl").write_text(
        "kernel void k(global uchar4* o) { o[get_global_id(0) + (1L << 44)] = 1; }"
    )
    arguments = (
        "export",
        "photo.png",
        "-o",
        "a.png",
        "--kernel",
        "wild.cl",
        "--device",
        cpu_device(),
    )
    log = edgelight(*arguments, status=-signal.SIGSEGV).stderr
    assert "wild.cl: it has crashed" in log and sorted(os.listdir()) == ["photo.png", "wild.cl"]
