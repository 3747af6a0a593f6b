"""Draws the ratios of a table from `compare` as SVG: `python3 chart.py < TABLE > CHART`."""

import math
import re
import sys
from html import escape

ROW = re.compile(r"^\| (.+?) \|.*\| ([\d.]+)x \|", re.MULTILINE)
TICKS = (1, 2, 5, 10, 20, 50)
LABELS, PLOT, LINE = 490, 330, 24


def position(ratio: float) -> float:
    return LABELS + PLOT * math.log(max(ratio, 1)) / math.log(TICKS[-1])


def chart(rows: list[tuple[str, float]]) -> str:
    bottom = LINE * (len(rows) + 1)
    width, height = LABELS + PLOT + 60, bottom + LINE
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif"'
        ' font-size="12"><title>How many times faster bootlayer is than the JDK</title>',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for tick in TICKS:
        x = position(tick)
        parts.append(f'<path d="M{x:.0f} 12V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x:.0f}" y="{bottom + 14}" text-anchor="middle" fill="#555">{tick}x</text>')
    for number, (work, ratio) in enumerate(rows, start=1):
        y, end = number * LINE, position(ratio)
        parts.append(f'<text x="{LABELS - 8}" y="{y + 8}" text-anchor="end">{escape(work)}</text>')
        parts.append(
            f'<rect x="{LABELS}" y="{y - 4}" width="{end - LABELS:.0f}" height="16" fill="#1d5bd8"/>'
        )
        parts.append(f'<text x="{end + 5:.0f}" y="{y + 8}">{ratio}x</text>')
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart([(work.replace("`", ""), float(ratio)) for work, ratio in ROW.findall(sys.stdin.read())]))
