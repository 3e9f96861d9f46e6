"""No driver is trusted, and none takes the program down. faulty_driver.cpp explains the faults."""
import os
import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from helpers import FAULTY, HEADLESS, POCL, canny, edgelight, read, refusal, same

pytestmark = pytest.mark.skipif(not POCL.exists(), reason="the faulty driver is built on PoCL")


@pytest.fixture(scope="module")
def pocl_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("pocl")


@pytest.fixture
def with_fault(tmp_path, pocl_cache):
    """An environment with an empty cache. PoCL keeps its own, which saves only time."""

    def environment(fault):
        os.mkdir("vendors")
        shutil.copy(POCL, "vendors")
        env = {
            **HEADLESS,
            "EDGELIGHT_FAULT": fault,
            "OCL_ICD_VENDORS": str(tmp_path / "vendors"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "POCL_CACHE_DIR": str(pocl_cache),
        }
        if fault.endswith("load"):
            Path("vendors/faulty.icd").write_text(f"{FAULTY}\n")
            return env
        return {**env, "OPENCL_LAYERS": str(FAULTY), "POCL_DEVICES": "pthread pthread"}

    return environment


def piped(env, *options):
    done = edgelight(
        "export", "-", "-o", "-", *options, input=Path("photo.png").read_bytes(), env=env
    )
    assert done.stdout.startswith(b"\x89PNG") and done.stdout.endswith(b"IEND\xaeB`\x82")
    return cv2.imdecode(np.frombuffer(done.stdout, np.uint8), 0), done.stderr


@pytest.mark.parametrize(
    "fault, reason",
    [
        ("crash-load", "libfaulty_driver.so: it crashed"),
        ("hang-load", "libfaulty_driver.so: it hung"),
        ("crash-build", "Faulty: it crashed"),
        ("crash-launch", "Faulty: it crashed"),
        ("exit-launch", "Faulty: it ended the program"),
        ("hang-context", "Faulty: it hung"),
        ("spin-launch", "Faulty: it hung"),
        ("fail-context", "Faulty: clCreateContext failed"),
        ("fail-build", "Faulty: it could not compile"),
        ("fail-launch", "Faulty: clEnqueueNDRangeKernel failed"),
        ("wrong-3", "Faulty: it gives wrong pixels"),
        ("old", "Faulty: it lacks OpenCL 1.2"),
    ],
)
def test_a_bad_driver_costs_one_line_and_is_not_tried_twice(photo, with_fault, fault, reason):
    env = with_fault(fault)
    stamps = []
    for _ in range(2):
        edges, said = piped(env)
        assert same(edges, canny(photo))
        assert re.fullmatch(f"edgelight: passed over .*{reason}.*\n", said)
        stamps.append({file: file.stat().st_mtime_ns for file in Path().rglob("*.verdict")})
    assert stamps[0] == stamps[1] != {}


def test_a_slow_compiler_is_not_taken_to_hang(with_fault, photo):
    edges, said = piped(with_fault("slow-build"))
    assert same(edges, canny(photo)) and said == ""


@pytest.mark.parametrize("fault", ["print-load", "print-context", "print-launch"])
def test_what_a_driver_prints_stays_out_of_standard_output(photo, with_fault, fault):
    edges, said = piped(with_fault(fault))
    assert same(edges, canny(photo)) and "a word from the driver" in said


@pytest.mark.parametrize("options", [[], ["--path", "readback"], ["--auto"]])
def test_a_kernel_that_is_built_later_is_tested_too(photo, with_fault, options):
    env = with_fault("wrong-5")
    edges, said = piped(env)
    assert same(edges, canny(photo)) and said == ""
    edges, said = piped(env, "--aperture", 5, *options)
    assert "passed over Faulty: it gives" in said
    assert same(edges, piped({}, "--aperture", 5, *options)[0]) and edges.any()


@pytest.mark.parametrize("fault, options", [("crash-launch", []), ("wrong-5", ["--aperture", 5])])
def test_a_named_device_that_fails_is_an_error(photo, with_fault, fault, options):
    arguments = ["export", "photo.png", "-o", "a.png", "--device", "faulty", *options]
    assert "that device does not work (Faulty: " in refusal(*arguments, env=with_fault(fault))
    assert not Path("a.png").exists()


@pytest.mark.parametrize("fault, reason", [("crash-sharing", "crashed"), ("hang-sharing", "hung")])
def test_a_bad_path_costs_only_itself(photo, with_fault, fault, reason):
    edges, said = piped(with_fault(fault), "--path", "auto")
    assert same(edges, canny(photo)) and f"share: it {reason}" in said and "passed over" not in said


def test_only_what_has_found_edges_comes_through_the_trial_of_a_plan(with_fault):
    def survivors(env):
        return edgelight("--trial", "plan", "", "auto", env=env).stdout.decode().split("\0")[:-1]

    env = with_fault("")
    device, path = survivors(env)
    assert "Faulty" in device and path.startswith(("pbo", "readback"))
    assert survivors({**env, "EDGELIGHT_FAULT": "fail-launch"}) == []


def test_the_window_goes_on_with_the_next_device(photo, with_fault):
    if not os.environ.get("DISPLAY"):
        pytest.skip("there is no display")
    env = {**with_fault("wrong-5"), "DISPLAY": os.environ["DISPLAY"]}
    said = edgelight("photo.png", "--aperture", 5, "--screenshot", "a.png", env=env).stderr
    edgelight("photo.png", "--aperture", 5, "--screenshot", "b.png")
    assert "passed over Faulty" in said and same(
        read("a.png")[30:640, :970], read("b.png")[30:640, :970]
    )


@pytest.mark.parametrize("fault", ["fail-context", "fail-launch"])
@pytest.mark.parametrize("options", [[], ["--path", "auto"]])
def test_a_device_that_has_passed_and_fails_later_is_passed_over(photo, with_fault, fault, options):
    env = with_fault(fault)
    piped({**env, "EDGELIGHT_FAULT": ""}, *options)
    edges, said = piped(env, *options)
    assert same(edges, canny(photo)) and "passed over Faulty" in said


def test_the_only_device_gets_another_chance_at_once(photo, with_fault):
    env = {**with_fault("crash-launch"), "POCL_DEVICES": "pthread"}
    assert "no OpenCL device works" in refusal("export", "photo.png", "-o", "a.png", env=env)
    assert same(piped({**env, "EDGELIGHT_FAULT": ""})[0], canny(photo))


def test_info_tries_everything_anew(photo, with_fault):
    env = with_fault("crash-launch")
    piped({**env, "EDGELIGHT_FAULT": ""})
    report = edgelight("info", env=env).stdout.decode()
    assert re.search(r"0  Faulty .*\n +does not work: it crashed.*\n +1  .*\n +works\n", report)
    mended = edgelight("info", env={**env, "EDGELIGHT_FAULT": ""}).stdout.decode()
    assert re.search(r"0  Faulty .*\n +works\n", mended)


@pytest.mark.parametrize(
    "renderer, package",
    [("Mesa Intel(R) UHD", "intel-opencl-icd"), ("AMD Radeon", "mesa-opencl-icd")],
)
def test_a_gpu_without_opencl_is_told_with_its_package(photo, with_fault, renderer, package):
    env = {**with_fault("none-load"), "force_gl_renderer": renderer}
    report = edgelight("info", env=env).stdout.decode()
    if renderer not in report:
        pytest.skip("this OpenGL driver cannot be renamed")
    assert re.search(f"but OpenCL on the CPU; .* install {package}", report)
    assert package in piped(env, "--path", "auto")[1]
    assert package not in piped(env, "--path", "auto", "--device", 0)[1]
