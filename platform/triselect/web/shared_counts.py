"""The cache behind the rate limits when Redis is set, so that all web processes share them.

While Redis is away, each process counts for itself: no request fails, and the limits still hold.
"""

import functools
import json
import logging
import time
from typing import Any, ClassVar

from django.core.cache import caches
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.5
RETRY_SECONDS = 5


@functools.cache
def _redis_at(url: str) -> RedisCache:
    """Django makes a `SharedCounts` for each request, and they must not each open a connection."""
    options = {
        "serializer": json,  # Whoever could write a pickle to Redis could run code here.
        "socket_timeout": PATIENCE_SECONDS,
        "socket_connect_timeout": PATIENCE_SECONDS,
    }
    return RedisCache([url], {"KEY_PREFIX": "triselect", "OPTIONS": options})


class SharedCounts(BaseCache):
    away_until: ClassVar[float | None] = None

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._redis = _redis_at(url)

    def _call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= (SharedCounts.away_until or 0):
            try:
                answer = getattr(self._redis, method)(*args, **kwargs)
            except RedisError as error:
                if SharedCounts.away_until is None:
                    logger.warning("Redis is away, so this process counts rates alone: %r", error)
                SharedCounts.away_until = time.monotonic() + RETRY_SECONDS
            else:
                SharedCounts.away_until = None
                return answer
        return getattr(caches["local"], method)(*args, **kwargs)

    add = functools.partialmethod(_call, "add")
    get = functools.partialmethod(_call, "get")
    set = functools.partialmethod(_call, "set")
    delete = functools.partialmethod(_call, "delete")
