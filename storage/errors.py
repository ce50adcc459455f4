"""Why the database said no. After any of these, nothing has changed."""


class StorageError(Exception):
    """The database cannot be opened or used. The message names the cause, and never holds a password or a document."""


class DiskFull(StorageError):
    """There is no room to write."""


class Conflict(Exception):
    """Another writer came first: read again, and decide again."""


class Repeated(Exception):
    """This interaction has been applied already."""
