"""Why a text was skipped: the values of `Skipped.reason` that a caller may want to tell apart."""

EMPTY_TEXT = "empty text"
NO_LABEL = "no label"
NOT_TEXT = "not a text file"
OFF_TOPIC_EXAMPLE = "marked as off topic, which only --open-set uses"
TOTALS = "a row of totals"
UNDECODABLE = "not readable as text"
