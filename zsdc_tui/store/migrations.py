"""The file format. A project's `user_version` counts the migrations applied: only ever append to the list."""

APPLICATION_ID = int.from_bytes(b"zsdc")

MIGRATIONS: list[list[str]] = [
    [
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        # A file's rows take consecutive keys. Its digests (64-bit XXH3, little-endian, one a row) are packed
        # here so that a million documents open in one read.
        """CREATE TABLE imports (
            id INTEGER PRIMARY KEY, path TEXT NOT NULL, time TEXT NOT NULL, is_source INTEGER NOT NULL,
            first_key INTEGER NOT NULL, text_columns TEXT NOT NULL, columns TEXT NOT NULL,
            text_digests BLOB NOT NULL, row_digests BLOB NOT NULL)""",
        # `columns` is the row as JSON, with null in place of a text that is stored beside it.
        "CREATE TABLE documents (key INTEGER PRIMARY KEY, text TEXT NOT NULL, columns TEXT NOT NULL)",
        # The four tables below are the log. Rows are only added; a row counts while its batch is not undone.
        """CREATE TABLE batches (
            id INTEGER PRIMARY KEY, action TEXT NOT NULL, summary TEXT NOT NULL, author TEXT NOT NULL,
            time TEXT NOT NULL, undoes INTEGER REFERENCES batches)""",
        """CREATE TABLE class_versions (
            batch INTEGER NOT NULL REFERENCES batches, class INTEGER NOT NULL, name TEXT NOT NULL,
            description TEXT NOT NULL, keywords TEXT NOT NULL, is_other INTEGER NOT NULL,
            removed INTEGER NOT NULL, merged_into INTEGER NOT NULL)""",
        """CREATE TABLE decisions (
            batch INTEGER NOT NULL REFERENCES batches, document INTEGER NOT NULL REFERENCES documents,
            class INTEGER NOT NULL, yes INTEGER NOT NULL, kind INTEGER NOT NULL)""",
        "CREATE INDEX decisions_by_batch ON decisions (batch)",
        """CREATE TABLE marks (
            batch INTEGER NOT NULL REFERENCES batches, document INTEGER NOT NULL REFERENCES documents,
            class INTEGER NOT NULL, kind INTEGER NOT NULL)""",
        "CREATE INDEX marks_by_batch ON marks (batch)",
    ],
]
