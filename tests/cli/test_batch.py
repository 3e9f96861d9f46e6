import os
import pty
import resource
import shutil
import subprocess
from pathlib import Path

import cv2

from helpers import PROGRAM, canny, edgelight, read, refusal, same


def files_in(folder):
    return sorted(
        str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file()
    )


def test_folders_keep_their_subfolders(photo):
    Path("in/deep/er").mkdir(parents=True)
    names = {
        "a.JPG": "a.png",
        "deep/b.v2.bmp": "deep/b.v2.png",
        "deep/er/100% é.png": "deep/er/100% é.png",
    }
    for width, name in enumerate(names, 300):
        cv2.imwrite(f"in/{name}", photo[:, :width])
    Path("in/a.CR2").write_bytes(cv2.imencode(".tif", photo)[1])
    Path("in/notes.txt").write_text("not a picture")
    Path("in/._a.JPG").write_text("left by another system")
    edgelight("export", "in", "photo.png", "-o", "out")
    assert files_in("out") == sorted([*names.values(), "photo.png"])
    for name, result in names.items():
        assert same(read(f"out/{result}"), canny(cv2.imread(f"in/{name}")))


def test_one_bad_file_does_not_stop_the_rest(photo):
    Path("bad.jpg").write_bytes(b"\xff\xd8\xff")
    said = edgelight("export", "bad.jpg", "gone.png", "photo.png", "-o", "out", status=1).stderr
    assert (
        "bad.jpg: " in said and "gone.png: " in said and "wrote 1 picture to out; 2 failed" in said
    )
    assert files_in("out") == ["photo.png"]


def test_an_output_is_replaced_only_with_force(photo):
    os.mkdir("out")
    Path("out/photo.png").write_text("mine")
    for output in "out", "out/photo.png":
        assert "--force" in edgelight("export", "photo.png", "-o", output, status=1).stderr
        assert Path("out/photo.png").read_text() == "mine"
    edgelight("export", "photo.png", "-o", "out", "--force")
    assert same(read("out/photo.png"), canny(photo))


def test_an_input_is_never_overwritten(photo):
    cv2.imwrite("photo.jpg", photo)
    os.symlink(".", "here")
    for inputs, output in [
        (["photo.png"], "here/photo.png"),
        (["."], "."),
        (["photo.jpg", "photo.png"], "here"),
    ]:
        assert (
            "is an input" in edgelight("export", *inputs, "-o", output, "--force", status=1).stderr
        )
        assert same(read("photo.png"), photo)


def test_two_inputs_cannot_land_on_one_name(photo):
    cv2.imwrite("photo.jpg", photo[:99])
    said = edgelight("export", "photo.png", "photo.jpg", "-o", "out", "--force", status=1).stderr
    assert "photo.jpg: out/photo.png is taken by photo.png" in said
    assert same(read("out/photo.png"), canny(photo))


def test_results_in_a_subfolder_are_not_taken_for_inputs(photo):
    for _ in range(2):
        edgelight("export", ".", "-o", "edges", "--force")
    assert files_in("edges") == ["photo.png"]


def test_a_full_disk_is_reported_and_leaves_nothing(photo):
    edgelight("export", "photo.png", "-o", os.path.abspath("warm.png"), "--stage", "source")
    os.remove("warm.png")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    message = refusal(
        "export", "photo.png", "-o", "a.png", "--stage", "source", preexec_fn=little_room
    )
    assert "a.png: File too large" in message
    assert os.listdir() == ["photo.png"]
    with open("/dev/full", "wb") as full:
        piped = subprocess.run(
            [PROGRAM, "export", "photo.png", "-o", "-"], stdout=full, stderr=subprocess.PIPE
        )
    assert piped.returncode == 1 and b"No space left" in piped.stderr


def test_a_terminal_gets_a_progress_bar(photo):
    shutil.copy("photo.png", "other.png")
    screen, terminal = pty.openpty()
    subprocess.run(
        [PROGRAM, "export", "photo.png", "other.png", "-o", "out"], stderr=terminal, check=True
    )
    assert b"] 0 of 2" in os.read(screen, 4096)
    assert "[" not in edgelight("export", "photo.png", "other.png", "-o", "piped").stderr
