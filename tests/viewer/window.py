"""Drives the real window on an X server of its own, with real key and mouse events."""
import os
import select
import subprocess

import cv2
import numpy as np
from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from helpers import PROGRAM, eventually, same, shell

WIDTH, HEIGHT = 1280, 720
PANEL_LEFT = 976
FRAMES_TO_SETTLE = 3
CANVAS, PANEL = (22, 18, 17), (35, 29, 27)
WARNING = (255, 140, 120)


def picture_in(screen):
    """Its corner and its pixels. Messages lie above and below it."""
    drawn = (screen != CANVAS).any(axis=2)
    top = HEIGHT // 2 - np.argmin(drawn[HEIGHT // 2 :: -1, WIDTH // 2]) + 1
    bottom = HEIGHT // 2 + np.argmin(drawn[HEIGHT // 2 :, WIDTH // 2])
    left, right = (
        np.flatnonzero(drawn[HEIGHT // 2])[[0, -1]] if drawn[HEIGHT // 2].any() else (0, 0)
    )
    return (left, top), screen[top:bottom, left : right + 1]


def at_own_size(window):
    window.keys("z", "Tab")
    return window


def menu_bar_is_lit(screen):
    """A dialog or a sheet dims it."""
    return tuple(screen[1, 1]) == PANEL


def has_warning(screen):
    """Its colour alone would not do: the sample has that too, though not on a panel's."""
    left = screen[:, :PANEL_LEFT].astype(int)
    letters = np.abs(left - WARNING[::-1]).max(axis=2) < 25
    ground = np.abs(left - PANEL).max(axis=2) < 10
    return (letters & (cv2.dilate(ground.astype(np.uint8), np.ones((5, 5))) > 0)).sum() > 20


class Window:
    def __init__(self, display, *arguments, stdin=None):
        self.env = {**os.environ, "DISPLAY": display}
        self.process = subprocess.Popen([PROGRAM, *map(str, arguments)], env=self.env, stdin=stdin)
        self.id = None
        self.x11 = Display(display)
        self.x11.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        assert eventually(lambda: self.title().endswith("edgelight" if stdin else " - edgelight"))
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)
        self.point(WIDTH + 9, HEIGHT + 9)

    def close(self):
        if self.process.returncode is not None:
            return
        self.keys("Escape", "ctrl+q")
        try:
            assert self.process.wait(60) == 0
        finally:
            self.process.kill()

    def xdotool(self, *arguments):
        return shell("xdotool", *arguments, env=self.env).decode()

    def title(self):
        assert self.process.poll() is None
        try:
            self.id = self.xdotool("search", "--onlyvisible", "--class", "edgelight").split()[0]
            return self.xdotool("getwindowname", self.id).strip()
        except subprocess.CalledProcessError:
            return ""

    def settle(self):
        """Returns once the window has taken all events so far, and drawn what follows from them.

        It answers a ping when it takes its events, and draws between two such times.
        """
        protocols, ping = map(self.x11.intern_atom, ["WM_PROTOCOLS", "_NET_WM_PING"])
        window = self.x11.create_resource_object("window", int(self.id))
        for _ in range(FRAMES_TO_SETTLE + 1):
            message = ClientMessage(
                window=window, client_type=protocols, data=(32, [ping, 0, window.id, 0, 0])
            )
            window.send_event(message, onerror=lambda *_: None)
            self.x11.flush()
            while not (self.x11.pending_events() and self.x11.next_event().type == X.ClientMessage):
                if self.process.poll() is not None:
                    return
                select.select([self.x11], [], [], 0.01)

    def act(self, *arguments):
        self.xdotool(*arguments)
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.act("key", key)

    def point(self, x, y):
        # GLFW reports no move to the very place where the cursor left the window.
        self.act("mousemove", int(x), int(y) + 1, "mousemove", int(x), int(y))

    def click(self, x, y):
        self.point(x, y)
        self.act("mousedown", 1)
        self.act("mouseup", 1)

    def drag(self, start, end):
        self.point(*start)
        self.act("mousedown", 1)
        self.point(*end)
        self.act("mouseup", 1)
        self.point(WIDTH + 9, HEIGHT + 9)

    def answer_dialog(self, key, name, *then):
        assert self.shows(menu_bar_is_lit)
        self.keys(key)
        assert self.shows(lambda screen: not menu_bar_is_lit(screen))
        self.act("type", name)
        self.act("key", "Return", *then)

    def clipboard(self):
        paste = ["xclip", "-selection", "clipboard", "-o"]
        return subprocess.run(paste, env=self.env, capture_output=True, text=True).stdout

    def copied(self, key):
        shell("sh", "-c", "printf old | xclip -selection clipboard >/dev/null 2>&1", env=self.env)
        assert eventually(lambda: self.clipboard() == "old")
        self.keys(key)
        return eventually(lambda: self.clipboard().removeprefix("old"))

    def screen(self):
        assert self.process.poll() is None  # Without its window, import would wait for a click.
        command = ["import", "-silent", "-window", self.id, "-depth", 8, "ppm:-"]
        dump = shell(*command, env=self.env, timeout=60)
        return cv2.imdecode(np.frombuffer(dump, np.uint8), cv2.IMREAD_COLOR)

    def shows(self, condition):
        return eventually(lambda: condition(self.screen()))

    def corner(self):
        """Of the picture, while the controls are hidden."""
        return picture_in(self.screen())[0]

    def shows_only(self, expected):
        return self.shows(lambda screen: same(picture_in(screen)[1], expected))

    def find(self, rgb, left=0):
        """The topmost place that has this colour, or None."""
        rows, columns = np.nonzero((self.screen()[:, left:] == rgb[::-1]).all(axis=2))
        return (left + columns[rows == rows[0]].mean(), rows[0]) if len(rows) else None

    def cpu_seconds(self):
        with open(f"/proc/{self.process.pid}/stat") as stat:
            return sum(map(int, stat.read().rsplit(")")[1].split()[11:13])) / os.sysconf(
                "SC_CLK_TCK"
            )
