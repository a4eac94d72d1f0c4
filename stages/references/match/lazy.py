"""An attribute that is worked out on first use."""

from functools import cached_property
from typing import TYPE_CHECKING

__all__ = ["lazy"]

if TYPE_CHECKING:
    lazy = cached_property
else:

    class lazy(cached_property):  # noqa: N801
        """Without the lock that Python 3.11 takes, which costs more than most of the attributes that use this."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = self.func(instance)
            setattr(instance, self.attrname, value)
            return value
