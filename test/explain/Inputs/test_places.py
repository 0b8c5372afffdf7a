"""The page keeps its place, and every pane agrees with it."""
from __future__ import annotations

from typing import Any

from browser import BrowserTest
from selenium.webdriver import Keys


class Places(BrowserTest):
    def view(self) -> list[Any]:
        return [self.read("select, input", "node.value"),
                self.read("html", "node.dataset.theme"),
                self.texts("#position, #event, .function-name, #tabs [aria-selected=true], "
                           ".line.current, .line.pointed, .node.current, .node.pointed, #frame")]

    def choose(self, name: str) -> None:
        self.click_on("#function option", name)

    def test_an_await_is_in_sight_from_either_side(self) -> None:
        self.open("fetch_title")
        self.point("#source-26")
        self.point("#source-25")
        self.assertGreater(len(self.texts("#lowered .pointed")), 10)
        first = next(line for line in self.read("#lowered .pointed", "[node.id, node.textContent]")
                     if "// await" in line[1])
        self.assert_in_sight(f"#{first[0]}, #{first[0]} ~ .pointed")

    def test_each_suspension_is_in_sight_from_below(self) -> None:
        self.open("control_flow")
        lines = self.read("#source .line", "/\\bawait\\b/.test(node.textContent) && node.id")
        for line in reversed([line for line in lines[1:] if line]):
            self.read(f"#{line}", "node.scrollIntoView({ block: 'center' })")
            self.point(f"#{line}")
            pauses = self.read("#lowered .pointed",
                               "/^ *state = \\d/.test(node.textContent) && node.id")
            self.assert_in_sight(",".join(f"#{pause}" for pause in pauses if pause))

    def test_coming_back_to_a_function_shows_the_step_again(self) -> None:
        self.open("control_flow", "#step=21")
        running = self.texts(".function-name")[0]
        before = self.view()
        self.choose("open")
        self.assertEqual(self.texts(".line.current, .node.current, .value"), [])
        self.choose("read")
        self.choose(running)
        self.assertEqual(self.view(), before)
        self.assertEqual(len(self.texts(".node.current")), 1)
        self.assertTrue(self.texts(".value"))
        self.assert_in_sight(".line.current")

    def test_a_clicked_line_is_held(self) -> None:
        self.open("fetch_title")
        self.find("#source-25").click()
        held = self.texts("#source .pointed")
        self.point("#source-26")
        self.point("#lowered")
        self.click_on("#tabs button", "spilling")
        self.assertEqual(self.texts("#source .pointed"), held)
        self.assertIn("await awaiter0;", self.texts("#lowered .pointed"))
        self.assert_in_sight(".line.pointed")
        self.press(Keys.ESCAPE)
        self.point("#source-26")
        self.assertIn("await awaiter1;", self.texts("#lowered .pointed"))

    def test_the_panes_follow_to_another_function(self) -> None:
        self.open("control_flow", "#fn=download&tab=hoisting")
        self.point("#source-32")
        self.assertEqual(self.texts(".function-name, #pass-summary code"), ["open"] * 4)
        self.assertEqual(self.read("#function", "node.value"), ["open (line 31)"])
        self.assertEqual(self.texts("#frame .name"), ["state", "builder", "awaiter0"])
        self.assert_in_sight("#lowered .pointed")

    def test_the_address_gives_the_same_view(self) -> None:
        self.open("control_flow", "#step=5")
        fifth = self.view()
        self.press("nn")
        self.choose("download")
        self.click_on("#tabs button", "handlers")
        self.click_on("#theme option", "dark")
        self.point("#source-23")
        before_click = self.view()
        self.find("#source-23").click()
        last = self.view()
        self.browser.refresh()
        self.assertEqual(self.view(), last)
        self.browser.back()
        self.assertEqual(self.view(), before_click)
        self.browser.get(self.browser.current_url.split("#")[0] + "#step=5")
        self.assertEqual(self.view(), fifth)

    def test_a_wrong_address_is_mended(self) -> None:
        self.open("control_flow")
        first = self.view()
        self.open("control_flow", "#step=x&fn=no&tab=constructor&line=length&state=7&zoom=1&call=9")
        self.assertEqual(self.view(), first)
        self.assertTrue(self.browser.current_url.endswith("#step=1"))

    def test_the_output_follows(self) -> None:
        self.open("lessons", "#step=30")
        for _ in range(5):
            self.press("n")
            self.assert_in_sight("#output mark")
        self.find("#step").send_keys(Keys.END)
        self.assertTrue(self.texts("#output")[0].endswith("line 30"))
        above, below = self.read("#output", "[node.scrollTop, "
                                 "node.scrollHeight - node.scrollTop - node.clientHeight]")[0]
        self.assertTrue(above > 0 and below <= 1, (above, below))
        self.assertEqual(self.texts("#ending"), ["Only the first 10000 events were recorded. "
                                                 "The program exited with status 3."])
        self.assert_in_sight("#ending")

    def test_a_phone_keeps_the_line_in_sight(self) -> None:
        self.set_up_screen(390)
        self.open("control_flow", "#step=14")
        for _ in range(10):
            self.read(".code", "node.scrollLeft = 600")
            self.press("n")
            self.assert_in_sight(".line.current")
        self.read("#source", "node.focus()")
        self.read("#panels", "node.scrollTop = 150")
        for key in [Keys.UP, Keys.PAGE_UP, Keys.HOME, Keys.END]:
            self.press(key)
            self.assertEqual(self.read("#source .pointed", "node.getBoundingClientRect().top >= "
                                       "document.getElementById('panels').offsetTop"), [True])
        self.assert_in_sight("#source .pointed")

    def test_a_new_width_keeps_the_line_in_sight(self) -> None:
        self.open("fetch_title", "#line=26")
        self.set_up_screen(390)
        self.browser.execute_async_script("requestAnimationFrame(arguments[0])")
        self.assert_in_sight("#source .pointed")

    def test_the_selection_and_the_run_look_different(self) -> None:
        self.open("page", "#step=2")
        running = self.style("#source-13", "backgroundColor")
        self.point("#source-13")
        self.assertEqual(self.style("#source-13", "backgroundColor"), running)
        self.assertNotEqual(self.style("#source-13", "backgroundColor", "::before"), running)
        self.assertNotEqual(self.style("#source-13", "boxShadow"), "none")

        self.find('[data-node="1"]').click()
        self.assertEqual(self.read(".node.current", "node.dataset.node"), ["0"])
        self.assertEqual(self.read(".node.pointed", "node.dataset.node"), ["1"])
        self.assertNotEqual(self.style(".node.current .box", "fill"),
                            self.style(".node.pointed .box", "fill"))
        self.find('[data-node="0"]').click()
        self.assertNotIn(self.style(".node.current.pointed .ring", "stroke"),
                         ["none", self.style(".node.current.pointed .box", "stroke")])
