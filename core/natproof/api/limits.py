"""The largest input that is accepted. Anything beyond is refused, never cut short."""

MAX_CLAIM_CHARS = 20_000
MAX_EVIDENCE_CHARS = 20_000_000
# A file that a reader takes, such as a PDF, and what one unpacks to.
MAX_FILE_BYTES = 100_000_000
MAX_PAGES = 5_000
MAX_CELLS = 2_000_000
MAX_PASSAGES = 100_000
MAX_TITLE_CHARS = 1_000
# A text for `verify`. Each of its sentences is a claim.
MAX_TEXT_CHARS = 1_000_000
# One line of a file, one row of a table or one item of a JSON array.
MAX_LINE_CHARS = 30_000_000
# A result repeats its row's texts, escaped as JSON, and adds the steps.
MAX_RESULT_CHARS = 4 * MAX_LINE_CHARS
