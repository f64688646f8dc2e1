"""The client of agro, over libagro. Start with `launch` or `connect`; `agro.aio` has the same for asyncio."""
from ._area import Area
from ._client import Mirror
from ._errors import ClosedError, Error, LostError, RefusedError
from ._notices import AckNotice, ChangeNotice, Event, Notice
from ._types import *  # noqa: F401, F403
from ._types import __all__ as _generated
from ._world import World, connect, launch

__all__ = ['AckNotice', 'Area', 'ChangeNotice', 'ClosedError', 'Error', 'Event', 'LostError', 'Mirror', 'Notice',
           'RefusedError', 'World', 'connect', 'launch']
__all__ += _generated
