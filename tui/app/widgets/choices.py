"""The answers to a question. In a short pane the short ones stand in two columns, which leaves room to read it."""

from textual.content import Content
from textual.geometry import Offset, Size

from tui.app.widgets.rows import Rows

_FEWEST, _MOST = 4, 6
_TALL_ENOUGH = 28
_MARK, _GAP = 2, 1


class Choices(Rows):
    _columns = 0, 0, 0
    """As last drawn: how many rows are on the left, how many on both sides, and the width of the left."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        left, both, _ = self._columns_in(width)
        return super().get_content_height(container, viewport, width) - (both - left)

    def render(self) -> Content:
        width, height = self.size
        left, both, split = self._columns = self._columns_in(width)
        rest = [(index, text) for index in range(both, len(self.rows)) for text in self._marked(index, width)]
        if not both or left + len(rest) > height:
            self._columns = 0, 0, 0
            return super().render()
        pairs = [
            self._marked(index, split)[0].truncate(split + _GAP, pad=True)
            + (self._marked(left + index, width - split - _GAP)[0] if left + index < both else Content())
            for index in range(left)
        ]
        self._in_view = [*range(left), *(index for index, _ in rest)]
        return Content("\n").join([*pairs, *(text for _, text in rest)])

    def _index_at(self, offset: Offset) -> int | None:
        left, both, split = self._columns
        if offset.y < left and offset.x > split:
            return left + offset.y if left + offset.y < both else None
        return super()._index_at(offset)

    def _columns_in(self, width: int) -> tuple[int, int, int]:
        widths = [_MARK + row.text.cell_length for row in self.rows[:_MOST] if isinstance(row.text, Content)]
        for both in range(len(widths), _FEWEST - 1, -1) if self.app.size.height < _TALL_ENOUGH else ():
            left = (both + 1) // 2
            if (split := max(widths[:left])) + _GAP + max(widths[left:both]) <= width:
                return left, both, split
        return 0, 0, 0
