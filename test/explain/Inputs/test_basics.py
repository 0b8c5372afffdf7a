"""Uses the page of page.cpp as a reader would."""
from __future__ import annotations

from pathlib import Path

from browser import BrowserTest
from selenium.webdriver import Keys

SOURCE = Path(__file__).with_name("page.cpp").read_text(encoding="utf-8")
AWAIT_LINE = "total += await replies[i].get_task();"


class Basics(BrowserTest):
    def setUp(self) -> None:
        super().setUp()
        self.open("page")

    def test_source_text_stays_text(self) -> None:
        self.assertEqual(self.read("#source .line", "node.textContent"), SOURCE.splitlines())
        self.assertIn("page.cpp", self.browser.title)
        self.press("n" * 8)
        self.assertEqual(self.texts("#output"), ["<b>paused</b>\n42"])
        self.assertIn("</script><img src=x>", self.texts('[data-node="1"] title')[0])
        self.assertEqual(len(self.texts("script")), 3)
        self.assertEqual(self.texts("img, #output b, [src], [href]"), [])

    def test_code_is_highlighted(self) -> None:
        self.assertEqual(self.texts("#source-13 .async"), ["await"])
        self.assertEqual(self.texts("#source-15 .string"), ['"</script><img src=x>"'])
        self.assertIn("switch", self.texts("#lowered .keyword"))

    def test_pointing_lights_up_the_counterpart(self) -> None:
        self.point("#source-13")
        self.assertIn("total += awaiter0.get_result();", self.texts("#lowered .pointed"))
        self.assertNotIn("total = 0;", self.texts("#lowered .pointed"))
        number = self.texts("#lowered .line").index("total = 0;") + 1
        self.find(f"#lowered-{number}").click()
        self.assertEqual(self.texts("#source .pointed"), ["int total = 0;"])

    def test_diagram_has_the_loop_and_the_exception_edges(self) -> None:
        ordinary = self.read(".edge:not(.exceptional)", "node.dataset.edge")
        self.assertLessEqual({"start 0", "0 0", "1 0", "0 result"}, set(ordinary))
        exceptional = self.read(".edge.exceptional", "node.dataset.edge")
        self.assertLessEqual({"0 1", "1 exception"}, set(exceptional))
        self.assertTrue(all(self.read(".edge", "node.getTotalLength() > 10")))

    def test_stepping_forwards_and_back(self) -> None:
        def moment() -> list[str]:
            return self.texts('#thread, #state, #event, [data-field="total"] .value')

        self.press("n")
        first_pause = ["thread 1", "state 0", "sum#1 suspends, and move_next returns", "= 0"]
        self.assertEqual(moment(), first_pause)
        self.assertEqual(self.texts("#source .current"), [AWAIT_LINE])
        self.assertIn("await_on_completed(awaiter0", self.texts("#lowered .current")[0])
        self.assertEqual(self.read(".node.current", "node.dataset.node"), ["0"])
        self.assertEqual(self.texts(".dead .name"), ["awaiter1"])
        self.assertEqual(self.texts("#output"), [""])

        self.press("nnn")
        self.assertEqual(moment(), ["thread 2", "state 0", "sum#1 resumes", "= 40"])
        self.assertEqual(self.texts("#lowered .current"), ["resume0:"])
        self.assertEqual(self.texts("#output"), ["<b>paused</b>"])

        self.find("#forward").click()
        self.assertIn("set_result", self.texts("#lowered .current")[0])
        self.assertEqual(self.texts("#calls li"), [])
        self.press("npppp")
        self.assertEqual(moment(), first_pause)

    def test_keyboard_reaches_everything(self) -> None:
        self.tab_to("#step")
        self.press(Keys.END)
        self.assertEqual(self.texts("#position"), ["6 of 6"])
        self.tab_to("#source")
        self.press(Keys.HOME, *[Keys.DOWN] * 9)
        self.assertIn("total = 0;", self.texts("#lowered .pointed"))
        self.tab_to('[role="tab"]')
        self.press(*[Keys.RIGHT] * 6)
        self.assertEqual(self.texts('#tabs [aria-selected="true"]'), ["spilling"])
        self.assertIn("await awaiter0;", self.texts("#lowered .line"))
        self.tab_to('[data-node="1"]')
        self.press(Keys.ENTER)
        self.assertIn("awaiter1", self.texts(".alive .name"))
        self.assertIn("await awaiter1;", self.texts("#lowered .pointed"))
        self.find("#function").send_keys(Keys.DOWN)
        self.assertEqual(self.texts("#frame .name"), ["state", "builder"])

    def test_dark_follows_the_system_unless_overridden(self) -> None:
        def is_dark() -> bool:
            colour = self.read("body", "getComputedStyle(node).backgroundColor")[0]
            return int(colour.removeprefix("rgb(").split(",")[0]) < 128

        self.assertFalse(is_dark())
        self.set_up_screen(1280, "dark")
        self.assertTrue(is_dark())
        self.find("#theme").send_keys("light")
        self.assertFalse(is_dark())

    def test_narrow_window_stacks_the_panels(self) -> None:
        self.set_up_screen(360, "light")
        self.assertEqual(self.read("html", "node.scrollWidth <= node.clientWidth"), [True])
        roomy = self.read(".panel", "node.offsetWidth > 300 && node.offsetHeight > 80")
        self.assertEqual(roomy, [True] * 5)
