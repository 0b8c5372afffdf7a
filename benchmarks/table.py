"""Ratios as a Markdown table, or as a bar chart."""
from dataclasses import dataclass, field
from html import escape

from measure import Figures

COLOURS = ["#2b7bba", "#e08a1e"]


@dataclass
class Table:
    heading: str
    columns: dict[str, Figures]
    goals: Figures = field(default_factory=dict)

    def rows(self) -> list[str]:
        return list(next(iter(self.columns.values())))

    def markdown(self) -> str:
        lines = [[self.heading, *self.columns, "Goal"], ["---"] * (len(self.columns) + 2)]
        for row in self.rows():
            goal = self.goals.get(row)
            ratios = [round(column[row], 2) for column in self.columns.values()]
            cells = [f"**{ratio:.2f}**" if goal and ratio > goal else f"{ratio:.2f}"
                     for ratio in ratios]
            lines.append([row, *cells, f"{goal:g}" if goal else ""])
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def chart(self) -> str:
        left, unit, bar, top = 190, 200, 11, 30
        step = bar * len(self.columns) + 8
        height = top + step * len(self.rows())
        parts = ['<rect width="100%" height="100%" fill="white"/>']
        for index, (name, column) in enumerate(self.columns.items()):
            colour = COLOURS[index % len(COLOURS)]
            parts.append(f'<text x="{10 + 60 * index}" y="18" fill="{colour}">'
                         f'{escape(name)}</text>')
            for number, ratio in enumerate(column.values()):
                parts.append(f'<rect x="{left}" y="{top + number * step + index * bar}" '
                             f'width="{ratio * unit:.0f}" height="{bar - 1}" fill="{colour}"/>')
        parts += [f'<text x="{left - 6}" y="{top + number * step + bar + 4}" text-anchor="end">'
                  f'{escape(row)}</text>' for number, row in enumerate(self.rows())]
        for ratio, label in ((0.5, "half"), (1, "native coroutines")):
            x = left + ratio * unit
            parts.append(f'<path d="M{x} 22V{height}" stroke="#444" stroke-dasharray="3"/>'
                         f'<text x="{x}" y="18" text-anchor="middle">{label}</text>')
        return (f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" '
                'font-family="sans-serif" font-size="12">\n' + "\n".join(parts) + "\n</svg>\n")
