"""What each HTML element means for the text around it."""

KNOWN, BLOCK, RAW, HIDDEN, PROSE = 1, 2, 4, 8, 16

_NAMES = {
    KNOWN: (
        "a abbr area audio b base bdi big button canvas cite code col colgroup del em embed font i iframe "
        "img input ins kbd label link map mark marquee meta nobr object param picture q rp rt ruby s select "
        "small source span strike strong sub sup textarea time tt u video wbr"
    ),
    # These break the line.
    BLOCK: (
        "address aside body br caption center dd details dl dt fieldset figcaption figure footer form head "
        "header hr html li menu ol option pre summary table tbody td tfoot th thead title tr ul"
    ),
    # Where one of these starts, a menu that was never closed is over.
    BLOCK | PROSE: "article blockquote div h1 h2 h3 h4 h5 h6 main p section",
    # Code, in which only the element's own end tag is a tag.
    RAW: "noscript script style",
    # Ordinary elements, whose text is no part of the article.
    HIDDEN: "nav svg template",
}
ROLES = {name: role | KNOWN for role, names in _NAMES.items() for name in names.split()}
