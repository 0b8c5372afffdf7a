"""The page shows what each pass did, and says what each step means."""
from __future__ import annotations

from browser import BrowserTest


class Lessons(BrowserTest):
    def step_to(self, words: str) -> None:
        for _ in range(40):
            if words in self.texts("#event")[0]:
                return
            self.press("n")
        self.fail(f"no step says: {words}")

    def text_sizes(self) -> list[float]:
        return self.read("#diagram text",
                         "parseFloat(getComputedStyle(node).fontSize) * node.getScreenCTM().a")

    def test_a_pass_marks_what_it_changed(self) -> None:
        self.open("fetch_title", "#tab=hoisting")
        self.assertTrue(any(line.startswith("field html") for line in self.texts(".added")))
        self.assertIn("std::string html = awaiter0.get_result();", self.texts(".gone"))
        self.assertNotIn("await awaiter0;", self.texts(".added, .gone"))
        self.assertIn("hoisting", self.texts("#tabs .changed"))
        self.click_on("#tabs .unchanged", "loops")
        self.assertEqual(self.texts(".added, .gone"), [])

    def test_the_diagram_is_legible_and_grows(self) -> None:
        for width in [390, 1280]:
            self.set_up_screen(width)
            self.open("control_flow", "#fn=download")
            self.assertGreaterEqual(min(self.text_sizes()), 11)
        room = self.read("#diagram", "node.clientHeight")[0]
        self.find("#enlarge").click()
        enlarged = min(self.text_sizes())
        self.find("#zoom-in").click()
        self.assertGreater(self.read("#diagram", "node.clientHeight")[0], 2 * room)
        self.assertTrue(14 < enlarged < min(self.text_sizes()))

    def test_the_diagram_is_drawn_with_or_without_dagre(self) -> None:
        self.open("control_flow", "#fn=download")
        edges = self.read(".edge", "node.dataset.edge")
        self.browser.execute_script("delete window.dagre")
        self.click_on("#function option", "open")
        self.click_on("#function option", "download")
        self.assertEqual(self.read(".edge", "node.dataset.edge"), edges)
        self.assertTrue(all(self.read(".edge", "node.getTotalLength() > 10")))

    def test_fields_say_what_they_are_for(self) -> None:
        self.open("lessons", "#fn=fails")
        reasons = dict(self.read("#frame tbody tr",
                                 "[node.dataset.field, node.lastChild.textContent]"))
        self.assertIn("exception", reasons["pending0"])
        self.assertIn("which return", reasons["jump0"])
        self.assertIn("value of a return", reasons["result0"])
        namesakes = [reason.split(",")[0] for reason in reasons.values() if "the i " in reason]
        self.assertEqual(namesakes, ["is the i of line 16", "is the i of line 17"])

    def test_streams_disposals_and_throws_can_be_followed(self) -> None:
        self.open("lessons")
        self.step_to("hands an item to the stream's reader")
        self.assertEqual(self.texts("#source .current"), ["await movenext::yield_return(1);"])
        self.step_to("door.dispose_async(), at the end of its scope (line 23)")
        self.step_to("ends with an exception")
        self.assertEqual(self.texts("#source .current"), ["throw kind;"])

    def test_fused_calls_can_be_followed(self) -> None:
        self.open("control_flow")
        self.step_to("starts, fused into the frame of main#1")
        self.step_to("suspends too, because its fused callee")
        self.click_on("#calls button", "open#3")
        self.assertEqual(self.texts("#source .current"), ["await movenext::yield();"])
        self.click_on("#function option", "main")
        self.click_on("#frame .link", "download")
        self.assertEqual(self.texts(".function-name")[0], "download")
