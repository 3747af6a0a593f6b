"""Every row, by `family/name`. A family is a module here with a `ROWS` of its own."""

from collections.abc import Callable

from measure import Row
from setting import Setting

from . import build, check, image, launcher, layers, link, meet, serve, target, warm

ROWS: dict[str, Callable[[Setting], Row]] = {
    f"{family.__name__.removeprefix('rows.')}/{name}": row
    for family in (launcher, warm, check, layers, link, serve, image, meet, target, build)
    for name, row in family.ROWS.items()
}
