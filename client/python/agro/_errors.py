"""What goes wrong beyond a bad argument, which is a TypeError or a ValueError."""


class Error(Exception):
    """`code` is a word for programs: one of agro.Status, or as a subclass says."""

    def __init__(self, message: str, code: str = '') -> None:
        super().__init__(message)
        self.code = code


class RefusedError(Error):
    """The cluster refused a whole batch, a question or an order. `code` is the reason."""


class LostError(Error):
    """A batch was meant for a world that is gone (`code` is 'lost'), or may not have applied ('unknown')."""


class ClosedError(Error):
    """The world was used after `close`, or in a forked process. `code` is 'closed'."""
