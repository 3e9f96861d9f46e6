import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from helpers import (
    PROGRAM,
    SAMPLE,
    canny,
    edgelight,
    eventually,
    exported,
    read,
    refusal,
    same,
    shell,
)


@pytest.fixture(autouse=True)
def needs_ffmpeg():
    if b"has no FFmpeg" in edgelight("info").stdout:
        pytest.skip("this build has no FFmpeg")


def ffmpeg(*arguments):
    return shell("ffmpeg", "-v", "error", "-y", *arguments)


def make_clip(name, *options, size="322:202", frames=12, filters="null"):
    moving = f"-frames:v {frames} -vf crop={size}:mod(n\\,99):50,{filters}"
    ffmpeg("-loop", 1, "-framerate", 30, "-i", SAMPLE, *moving.split(), *options, f"file:{name}")


def probe(name):
    query = "-v error -of json -select_streams v -show_entries stream=width,height:frame=pts_time"
    return json.loads(shell("ffprobe", *query.split(), name))


def times_of(name):
    return [float(frame["pts_time"]) for frame in probe(name)["frames"]]


def frames_of(name):
    stream = probe(name)["streams"][0]
    raw = ffmpeg("-i", name, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "bgr24", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 3)


def first_frame(name):
    return exported(name, "--frames", 1, "--stage", "source")


def test_mkv_is_lossless_and_keeps_every_frame_at_its_time():
    make_clip(
        "in.mkv", "-c:v", "ffv1", "-vsync", "vfr", size="321:201", filters="setpts=N*(N+1)/2/30/TB"
    )
    edgelight("export", "in.mkv", "-o", "out.mkv")
    assert times_of("out.mkv") == pytest.approx(times_of("in.mkv"), abs=0.001)
    assert len(frames_of("out.mkv")) == 12
    for source, edges in zip(frames_of("in.mkv"), frames_of("out.mkv")):
        assert same(edges, canny(source))
    edgelight("export", "in.mkv", "-o", "view.mkv", "--view", "source")
    assert (frames_of("view.mkv") == frames_of("in.mkv")).all()


def test_h264_goes_to_mp4_and_to_numbered_pictures():
    name = "a: 100%d ☕.MP4"
    make_clip(name, "-pix_fmt", "yuv444p", size="321:201")
    edgelight("export", name, "-o", "out.mp4")
    edgelight("export", name, "-o", "50% off/%05d.png")
    assert sorted(os.listdir("50% off")) == [f"{number:05}.png" for number in range(1, 13)]
    assert times_of("out.mp4") == pytest.approx([number / 30 for number in range(12)], abs=0.001)
    for number, frame in enumerate(frames_of("out.mp4"), 1):
        assert (
            np.mean((frame[:201, :321, 0] > 127) != (read(f"50% off/{number:05}.png") > 0)) < 0.001
        )


@pytest.mark.parametrize(
    "layout, matrix, value_range",
    [
        ("yuv420p", "bt709", "tv"),
        ("yuv420p", "smpte170m", "tv"),
        ("yuv420p", "bt709", "pc"),
        ("yuv420p10le", "bt2020nc", "tv"),
        ("yuv422p10le", "bt709", "pc"),
    ],
)
def test_range_matrix_and_depth_give_the_same_colours(layout, matrix, value_range):
    scale = f"scale=out_color_matrix={matrix}:out_range={value_range},format={layout}"
    source = f"-f lavfi -i color=0x20c040:s=70x34,format=rgb24 -frames:v 1 -vf {scale}"
    ffmpeg(*f"{source} -c:v ffv1 -colorspace {matrix} -color_range {value_range} in.mkv".split())
    assert same(first_frame("in.mkv"), np.full((34, 70, 3), (0x40, 0xC0, 0x20)), 3)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_metadata(degrees):
    make_clip("plain.mp4", "-pix_fmt", "yuv420p")
    if b"-display_rotation" in shell("ffmpeg", "-v", "error", "-h", "full"):
        ffmpeg("-display_rotation", degrees, "-i", "plain.mp4", "-c", "copy", "in.mp4")
    else:
        ffmpeg("-i", "plain.mp4", "-c", "copy", "-metadata:s:v", f"rotate={degrees}", "in.mp4")
    ffmpeg("-i", "in.mp4", "-frames:v", 1, "shown.png")
    assert same(first_frame("in.mp4"), read("shown.png"), 3)
    assert same(first_frame("in.mp4"), np.rot90(first_frame("plain.mp4"), degrees // 90))


def test_a_change_of_size_in_mid_stream():
    make_clip("a.h264", "-pix_fmt", "yuv420p")
    make_clip("b.h264", "-pix_fmt", "yuv420p", size="160:120")
    Path("in.h264").write_bytes(Path("a.h264").read_bytes() + Path("b.h264").read_bytes())
    edgelight("export", "in.h264", "-o", "%d.png")
    assert read("12.png").shape == (202, 322) and read("13.png").shape == (120, 160)
    edgelight("export", "in.h264", "-o", "out.mkv")
    assert frames_of("out.mkv").shape == (24, 202, 322, 3)
    assert set(np.unique(frames_of("out.mkv"))) == {0, 255}


@pytest.mark.parametrize("name, options", [("in.mkv", []), ("in.mp4", ["-movflags", "faststart"])])
def test_a_cut_off_video_keeps_what_there_is_and_fails(name, options):
    make_clip(name, "-g", 5, *options, frames=90)
    Path(name).write_bytes(Path(name).read_bytes()[: os.path.getsize(name) // 2])
    assert "cut off" in edgelight("export", name, "-o", "out.mkv", status=1).stderr
    assert 20 < len(times_of("out.mkv")) < 90


def test_sound_that_outlasts_the_picture_is_no_fault():
    make_clip("mute.mkv")
    ffmpeg("-i", "mute.mkv", "-f", "lavfi", "-i", "sine=d=3", "-c:v", "copy", "in.mkv")
    edgelight("export", "in.mkv", "-o", "out.mkv")
    assert len(times_of("out.mkv")) == 12


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4"])
def test_ctrl_c_leaves_a_playable_file(name):
    command = [PROGRAM, "export", "pattern", "--size", "320x200", "--frames", "999999", "-o", name]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert eventually(lambda: any(file.stat().st_size > 1000 for file in Path().iterdir()))
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130
    assert f"interrupted; wrote {len(times_of(name))} frames" in said
    assert os.listdir() == [name]


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4"])
def test_a_full_disk_is_an_error_and_leaves_no_short_file_under_the_name(name):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    exported("pattern", "--frames", 1)
    os.remove("result.png")
    assert f"{name}: cannot write" in refusal(
        "export", "pattern", "--frames", 300, "-o", name, preexec_fn=little_room
    )
    assert os.listdir() == (["out.partial.mkv"] if name == "out.mkv" else [])
    assert name == "out.mp4" or len(times_of("out.partial.mkv")) > 10


def test_joined_transport_streams_keep_their_pace_and_their_shape():
    make_clip("a.ts", "-c:v", "libx264", "-pix_fmt", "yuv420p", filters="setsar=2")
    Path("in.ts").write_bytes(Path("a.ts").read_bytes() * 2)
    edgelight("export", "in.ts", "-o", "out.mkv")
    assert times_of("out.mkv") == pytest.approx([number / 30 for number in range(24)], abs=0.001)
    assert b"sample_aspect_ratio=2:1" in shell("ffprobe", "-v", "error", "-show_streams", "out.mkv")


def test_an_animated_gif_and_frames_left_from_before():
    make_clip("in.gif", frames=5)
    edgelight("export", "in.gif", "-o", "frames/%d.png")
    assert len(os.listdir("frames")) == 5
    shorter = ["export", "in.gif", "-o", "frames/%d.png", "--frames", 3, "--force"]
    assert "frames/4.png: this and any later frames are left" in refusal(*shorter)


def test_a_camera_that_is_not_there():
    assert "camera:99: no " in refusal("export", "camera:99", "-o", "a.mkv")
    assert "/dev/video99: the camera is unplugged" in refusal(
        "export", "/dev/video99", "-o", "a.mkv"
    )
    assert os.listdir() == []
