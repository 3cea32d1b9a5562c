"""What browsers do with each tag, whatever the page's styles."""

INVISIBLE_TAGS = frozenset(
    "script style noscript template head title svg canvas iframe object noembed noframes select textarea "
    "datalist option audio video rp rt annotation".split()
)
BLOCK_TAGS = frozenset(
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre "
    "section summary table tbody td tfoot th thead tr ul".split()
)
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELL_TAGS = frozenset({"td", "th"})
