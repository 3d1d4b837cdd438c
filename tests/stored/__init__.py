"""Results as earlier releases stored them. An archive is never changed or removed.

For a new format, `python -m tests.stored` adds one.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
