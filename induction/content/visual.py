"""Visual blocks: the pieces of a rendered page, and the rules for which of them to divide."""

from dataclasses import dataclass, field

from induction.content.outline import Outline, OutlineNode
from induction.content.rendering import Font, Frame, Rendering
from induction.content.segments import LANDMARK_TAGS, WINDOW_WIDTH, Box, bounding

# A part with less of its round's area than this stays whole until a later round.
_SMALL_SHARE = 0.25
# Text for screen readers alone is clipped to a pixel or two.
_CLIPPED = 2
_ARRANGING_DISPLAYS = frozenset({"flex", "inline-flex", "grid", "inline-grid", "table-row"})
_WHOLE_TAGS = frozenset({"p", "pre", "figure", "blockquote"})


@dataclass(slots=True, eq=False)
class Visual:
    """A text block, or an element that shows several."""

    box: Box
    """Around the text alone, since an element's own box ignores floats and includes padding."""
    first: int
    """The place in the outline of its first visible block."""
    font: Font
    """That of its first block."""
    background: str | None
    column: Box
    """The room that it is set in."""
    parts: list["Visual"] = field(default_factory=list)
    nodes: list[OutlineNode] = field(default_factory=list)
    """The elements that show exactly this text, innermost first."""
    frames: list[Frame] = field(default_factory=list)

    @property
    def is_landmark(self) -> bool:
        return any(node.tag in LANDMARK_TAGS or node.is_boilerplate for node in self.nodes)

    @property
    def is_bordered(self) -> bool:
        return any(frame.bordered for frame in self.frames)

    @property
    def arranges_parts(self) -> bool:
        """Whether its parts are the items of a flex box, a grid or a table row."""
        return bool(self.parts and self.frames) and self.frames[0].display in _ARRANGING_DISPLAYS

    @property
    def is_whole(self) -> bool:
        """Whether it is one piece of text, never to be divided."""
        return not self.parts or self.nodes[0].tag in _WHOLE_TAGS

    def texts(self) -> list["Visual"]:
        """Its text blocks, in document order."""
        found, stack = [], [self]
        while stack:
            visual = stack.pop()
            stack += reversed(visual.parts)
            if not visual.parts:
                found.append(visual)
        return found


def visual_tree(page: Outline, rendering: Rendering) -> Visual | None:
    """All that the page shows, with chains of wrappers collapsed; None if it shows no text."""
    settings = _settings(page, rendering)
    parts: dict[OutlineNode, list[Visual]] = {node: [] for node in page.nodes}
    for index, lines in rendering.lines.items():
        if setting := settings[page.holders[index]]:
            parts[page.holders[index]].append(Visual(lines.box, index, lines.font, *setting))
    visual = None
    for node in reversed(page.nodes):
        inner = sorted(parts[node], key=lambda part: part.first)
        if not inner or not (setting := settings[node]):
            continue
        visual = inner[0]
        if len(inner) > 1:
            visual = Visual(bounding(part.box for part in inner), visual.first, visual.font, *setting, inner)
        visual.nodes.append(node)
        if frame := rendering.frames.get(node):
            visual.frames.append(frame)
        if node.parent:
            parts[node.parent].append(visual)
    return visual


def _settings(page: Outline, rendering: Rendering) -> dict[OutlineNode | None, tuple[str | None, Box] | None]:
    """The background and the column of each node; None for one that is clipped away."""
    settings: dict[OutlineNode | None, tuple[str | None, Box] | None] = {
        None: (None, Box(0, 0, WINDOW_WIDTH, 0))
    }
    for node in page.nodes:
        setting, frame = settings[node.parent], rendering.frames.get(node)
        if setting and frame:
            is_clipped = frame.clips and min(frame.box.width, frame.box.height) <= _CLIPPED and node.parent
            setting = (
                None
                if is_clipped
                else (frame.background or setting[0], frame.box if frame.box.width else setting[1])
            )
        settings[node] = setting
    return settings


def extract_blocks(visual: Visual) -> list[Visual]:
    """One round of block extraction: the pieces between which separators are then sought."""
    pool = []
    stack = [(part, visual) for part in reversed(visual.parts)]
    while stack:
        part, parent = stack.pop()
        if _divides(part, parent, visual.box):
            stack += [(inner, part) for inner in reversed(part.parts)]
        else:
            pool.append(part)
    return pool


def _divides(part: Visual, parent: Visual, round_box: Box) -> bool:
    """Whether the part is a mere wrapper, which a reader does not see as a block."""
    if part.is_whole or part.is_landmark or parent.arranges_parts:
        return False
    if part.is_bordered or part.background != parent.background:
        return False
    if part.box.width * part.box.height < _SMALL_SHARE * round_box.width * round_box.height:
        return False
    # What holds nothing but text is a block of running text.
    return not all(inner.is_whole for inner in part.parts)
