"""An open page follows `movenext explain --watch`. $MOVENEXT is the tool."""
from __future__ import annotations

import os
import signal
import subprocess
import time
from typing import Callable

from browser import PAGES, BrowserTest

PROGRAM = """#include "größe.hpp"
#include <movenext/async.hpp>
[[async]] movenext::task<> first() { await movenext::yield(); }
[[async]] movenext::task<int> second() {
  await movenext::yield();
  return size;
}
"""


class Watching(BrowserTest):
    def wait_until(self, is_so: Callable[[], object]) -> None:
        for _ in range(3000):
            if is_so():
                return
            time.sleep(0.1)
        self.fail("the page did not follow")

    def test_an_open_page_follows_and_keeps_its_place(self) -> None:
        source, header = PAGES / "my lesson.cpp", PAGES / "größe.hpp"
        page = PAGES / "my #1 lesson.html"
        source.write_text(PROGRAM, encoding="utf-8")
        header.write_text("const int size = ;\n")
        command = [os.environ["MOVENEXT"], "explain", source.name, "--html", page.name, "--watch"]
        tool = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        self.addCleanup(tool.kill)

        def errors() -> str:
            return "".join(self.texts("#errors:not([hidden])"))

        self.wait_until(page.with_suffix(".html.version.js").exists)
        self.open(page.stem)
        self.assertIn("größe.hpp:1:18: error", errors())
        header.write_text("const int size = 1;\n")
        self.wait_until(lambda: self.texts("#tabs button"))
        self.assertEqual(errors(), "")
        self.find("#source-5").click()
        self.click_on("#tabs button", "spilling")

        source.write_text(PROGRAM.replace("return size", "return <b>"), encoding="utf-8")
        self.wait_until(errors)
        self.assertIn("return <b>;", errors())
        self.assertIn("await awaiter0;", self.texts("#lowered .pointed"))
        self.assert_in_sight("#errors-text, #source .pointed")
        self.set_up_screen(390)
        self.assertEqual(self.read("html", "node.scrollWidth - node.clientWidth"), [0])
        self.set_up_screen(1280)

        # As editors save: into another file, which then takes the name.
        saved = source.with_suffix(".new")
        saved.write_text("// Two more\n// lines.\n" + PROGRAM, encoding="utf-8")
        saved.replace(source)
        self.wait_until(lambda: self.read("#source .pointed", "node.id") == ["source-7"])
        self.assertEqual(errors(), "")
        self.assertEqual(self.texts("#pass-summary code, #tabs [aria-selected=true]"),
                         ["spilling", "second"])

        self.browser.get("about:blank")
        tool.send_signal(signal.SIGINT)
        self.assertEqual(tool.wait(), 0)
        self.assertEqual(list(PAGES.glob("*.js")), [])
        self.open(page.stem)
        self.assertEqual(self.texts("#watching, #source-1"), ["", "// Two more"])
