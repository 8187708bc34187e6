"""A tmux pane as a picture. `png(tmux, path)` needs rsvg-convert."""

import subprocess
from collections import Counter
from html import escape

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

_WIDTH, _HEIGHT = 9, 18
_FONT = "'DejaVu Sans Mono', Menlo, Consolas, 'Noto Sans Mono CJK JP', monospace"


def svg(tmux):
    """Every character is placed in its own cell, so wide ones line up in any font."""
    columns, rows = int(tmux.ask("pane_width")), int(tmux.ask("pane_height"))
    lines = Text.from_ansi(tmux.run("capture-pane", "-p", "-e", "-N", "-t", "main:0")).split("\n")
    console, boxes, texts, area = Console(), [], [], Counter()
    for y, line in enumerate(lines):
        x = 0
        for text, style, _ in line.render(console):
            ink = style.color.get_truecolor().hex if style and style.color else "#cccccc"
            paper = style.bgcolor.get_truecolor(foreground=False).hex if style and style.bgcolor else "#000000"
            ink, paper = (paper, ink) if style and style.reverse else (ink, paper)
            area[paper] += cell_len(text)
            boxes.append((paper, f'x="{x * _WIDTH}" y="{y * _HEIGHT}" width="{cell_len(text) * _WIDTH}"'))
            weight = ' font-weight="bold"' if style and style.bold else ""
            spans = []
            for character in text:
                if character != " ":
                    spans.append(f'<tspan x="{x * _WIDTH}">{escape(character)}</tspan>')
                x += cell_len(character)
            if spans:
                texts.append(f'<text y="{y * _HEIGHT + 14}" fill="{ink}"{weight}>{"".join(spans)}</text>')
    page = area.most_common(1)[0][0]
    size = f'width="{columns * _WIDTH}" height="{rows * _HEIGHT}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{_FONT}" font-size="15">',
            f'<rect {size} fill="{page}"/>',
            *(f'<rect {place} height="{_HEIGHT}" fill="{paper}"/>' for paper, place in boxes if paper != page),
            *texts,
            "</svg>",
        ]
    )


def png(tmux, path, zoom=1):
    subprocess.run(["rsvg-convert", "--zoom", str(zoom), "--output", path], input=svg(tmux).encode(), check=True)
