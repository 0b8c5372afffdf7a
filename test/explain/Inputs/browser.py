"""What the tests of the page share. The pages are in the current directory."""
from __future__ import annotations

import atexit
import os
import shutil
import unittest
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains, Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.remote.webelement import WebElement

PAGES = Path.cwd()

# Whether a reader sees the first character of a node.
IS_IN_SIGHT = """(() => {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.trim());
  const start = walker.currentNode.data.search(/\\S/);
  const range = document.createRange();
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + 1);
  const { x, y, width, height } = range.getBoundingClientRect();
  return [y + 3, y + height - 3].every((level) =>
    node.contains(document.elementFromPoint(x + width / 2, level)));
})()"""


class BrowserTest(unittest.TestCase):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        if hasattr(BrowserTest, "browser"):
            return
        options: Any = ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update"]:
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        service = Service(str(shutil.which("chromedriver")))
        BrowserTest.browser = Chrome(service=service, options=options)
        atexit.register(BrowserTest.browser.quit)

    def setUp(self) -> None:
        self.set_up_screen(1280)

    def tearDown(self) -> None:
        # Script errors land here, and so does any attempt to load something.
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, name: str, place: str = "") -> None:
        self.browser.get("about:blank")
        self.browser.get((PAGES / f"{name}.html").as_uri() + place)

    def set_up_screen(self, width: int, scheme: str = "light") -> None:
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def find(self, selector: str) -> WebElement:
        element: WebElement = self.browser.find_element("css selector", selector)
        return element

    def read(self, selector: str, expression: str) -> list[Any]:
        return list(self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})",
            selector))

    def texts(self, selector: str) -> list[str]:
        return self.read(selector, "node.textContent.trim()")

    def actions(self) -> Any:
        make: Any = ActionChains
        return make(self.browser, duration=0)

    def press(self, *keys: str) -> None:
        self.actions().send_keys(*keys).perform()

    def tab_to(self, selector: str) -> None:
        for _ in range(30):
            self.press(Keys.TAB)
            if self.texts(f"{selector}:focus"):
                return
        self.fail(f"the Tab key does not reach {selector}")

    def point(self, selector: str) -> None:
        self.actions().move_to_element(self.find(selector)).perform()

    def click_on(self, selector: str, text: str) -> None:
        index = [words.split(" ")[0] for words in self.texts(selector)].index(text)
        self.browser.find_elements("css selector", selector)[index].click()

    def style(self, selector: str, name: str, part: str = "") -> str:
        return str(self.read(selector, f"getComputedStyle(node, '{part}').{name}")[0])

    def assert_in_sight(self, selector: str) -> None:
        seen = self.read(selector, IS_IN_SIGHT)
        self.assertTrue(seen and all(seen), list(zip(seen, self.texts(selector))))
