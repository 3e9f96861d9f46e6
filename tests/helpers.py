import ctypes
import os
import subprocess
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "assets/sample.png"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
PROGRAM = Path(os.environ.get("EDGELIGHT", ROOT / "build/edgelight")).resolve()
FAULTY = PROGRAM.parent / "libfaulty_driver.so"
HEADLESS = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def edgelight(*arguments, status=0, env=None, **options):
    result = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        timeout=300,
        env={**os.environ, **(env or {})},
        **options,
    )
    result.stderr = result.stderr.decode(errors="replace")
    assert result.returncode == status, result.stderr
    return result


def refusal(*arguments, status=1, **options):
    """The one line that a failing command prints."""
    lines = edgelight(*arguments, status=status, **options).stderr.splitlines()
    assert len(lines) == 1 and lines[0].startswith("edgelight: "), lines
    return lines[0]


def cpu_device():
    """PoCL's name for it."""
    return "pthread" if b"pthread" in edgelight("info").stdout else "cpu"


def peak_megabytes(*arguments):
    if b"san.so" in shell("ldd", PROGRAM):
        pytest.skip("a sanitizer holds freed memory back")
    with subprocess.Popen(
        [PROGRAM, *map(str, arguments)], env={**os.environ, **HEADLESS}
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1000


def read(path):
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    assert image is not None
    return image


def exported(source, *options, **run_options):
    edgelight("export", source, "-o", "result.png", "--force", *options, **run_options)
    return read("result.png")


def canny(image, low=50, high=150, sigma=1.4):
    gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image
    return cv2.Canny(cv2.GaussianBlur(gray, (0, 0), sigma) if sigma else gray, low, high)


def same(a, b, tolerance=0):
    """Gray equals colour that has that gray in every channel."""
    a, b = np.atleast_3d(a).astype(int), np.atleast_3d(b).astype(int)
    return a.shape[:2] == b.shape[:2] and np.abs(a - b).max() <= tolerance


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return result


def shell(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, **options
    ).stdout


def obey_permissions():
    """For preexec_fn: root, too, is then kept out of what it has no permission for."""
    drop_from_bounding_set, override_permissions, read_anything = 24, 1, 2
    for capability in override_permissions, read_anything:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)
