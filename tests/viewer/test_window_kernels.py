"""A kernel that is edited while the window runs it."""
import os
from pathlib import Path

import pytest
from helpers import FAULTY, POCL, canny, cpu_device, eventually, exported, read, same, shell
from window import at_own_size, has_warning, menu_bar_is_lit, picture_in

KERNEL = """//! level 0 255 0
kernel void mine(global const uchar4* in, global uchar4* out, uchar level) {
  out[get_global_id(0)] = %s;
}
"""
ASTRAY = "IN; out[get_global_id(0) + (1L << 44)] = 1"
ENDLESS = "IN; for (volatile int i = 0; i < 1;) {}"


def save(expression):
    """As most editors do: a new file takes the old one's name."""
    Path("new").write_text(KERNEL % expression.replace("IN", "in[get_global_id(0)]"))
    os.rename("new", "mine.cl")


def open_on_cpu(open_window):
    """A kernel that crashes or never ends could freeze a GPU's screen."""
    options = "--kernel", "mine.cl", "--set", "level=15", "--device", cpu_device()
    return at_own_size(open_window("photo.png", *options))


def test_each_save_runs_with_the_sliders_kept_and_an_error_keeps_the_last(open_window, photo):
    save("IN | level")
    window = open_on_cpu(open_window)
    assert window.shows_only(photo | 15)
    save("IN ^ level")
    assert window.shows_only(photo ^ 15)

    (left, top), _ = picture_in(window.screen())
    for broken in "IN ^ levle", "0; } kernel void", ASTRAY:
        assert not has_warning(window.screen())
        save(broken)
        assert window.shows(has_warning)
        assert same(window.screen()[top : top + 99, left : left + 589], photo[:99] ^ 15)
        save("~IN ^ level")
        assert window.shows_only(~photo ^ 15) and window.shows(lambda s: not has_warning(s))
        save("IN ^ level")
        assert window.shows_only(photo ^ 15)


@pytest.mark.parametrize("broken", ["nonsense", ASTRAY, ENDLESS])
def test_a_kernel_that_is_broken_at_the_start_runs_once_it_is_mended(open_window, photo, broken):
    save(broken)
    window = open_on_cpu(open_window)
    assert window.shows(has_warning)
    save("IN | level")
    assert window.shows_only(photo | 15)


def test_a_broken_kernel_is_still_followed_after_the_demo(open_window, photo):
    save("nonsense")
    window = open_on_cpu(open_window)
    assert window.shows(has_warning)
    window.keys("F5")
    assert window.shows(lambda screen: not has_warning(screen))
    window.keys("Escape", "z")
    save("~IN")
    assert window.shows_only(~photo)


def test_a_kernel_that_takes_its_device_down_is_blamed_and_the_next_device_goes_on(
    open_window, photo, monkeypatch, capfd
):
    if not POCL.exists():
        pytest.skip("the faulty driver is built on PoCL")
    Path("mine.cl").write_text((KERNEL % "0").replace("mine", "fatal"))
    monkeypatch.setenv("OPENCL_LAYERS", str(FAULTY))
    monkeypatch.setenv("EDGELIGHT_FAULT", "lose")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(POCL))
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    window = at_own_size(open_window("photo.png", "--kernel", "mine.cl"))
    assert window.shows(has_warning)
    save("~IN")
    assert window.shows_only(~photo)
    said = capfd.readouterr().err
    assert "since mine.cl has crashed on it" in said and "path failed" not in said


def test_an_opened_kernel_goes_into_presets_commands_and_saved_pictures(open_window, photo):
    save("~IN")
    window = open_window("photo.png", "--low", 20)
    window.answer_dialog("ctrl+o", "mine.cl")
    assert window.shows(menu_bar_is_lit)
    assert at_own_size(window).shows_only(~photo)
    window.keys("Tab")
    command = window.copied("ctrl+l")
    shell("sh", "-c", command.replace("edgelight", str(window.process.args[0]), 1))
    assert same(read("output.png"), ~photo)
    window.answer_dialog("ctrl+p", "p.toml")
    window.answer_dialog("ctrl+s", "saved.png")
    assert eventually(Path("saved.png").exists) and same(read("saved.png"), ~photo)
    assert 'kernel = "./mine.cl"' in Path("p.toml").read_text()
    assert same(exported("photo.png", "--config", "p.toml"), ~photo)
    assert same(exported("photo.png", "--config", "p.toml", "--kernel", "none"), canny(photo, 20))
