import hashlib

import edgebook


def contents_of(results):
    """Each table's columns, rows and digest, as a user reads them."""
    found = {}
    for table in edgebook.tables(results=results):
        if "." in table.sql:
            rows = edgebook.query(f"FROM {table.sql}", results=results)
            digest = hashlib.sha256(repr(rows.rows()).encode()).hexdigest()[:16]
            found[table.sql] = f"{len(rows)} rows of {' '.join(rows.columns)}: {digest}"
    return found
