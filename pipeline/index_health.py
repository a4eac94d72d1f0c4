"""What a scan does about an index that is known to be damaged: it does not ask it."""

from pathlib import Path

from msgspec.structs import replace

from pipeline.config import Config
from warehouse.damage.index import REBUILD, known_damage
from warehouse.errors import storage_errors
from warehouse.index.folder import Index


def without_damaged_index(config: Config) -> tuple[Config, str | None]:
    """With the reason, if the index was taken out of the settings."""
    with storage_errors():
        flaws = known_damage(Index(Path(config.index))) if config.index else []
    if not flaws:
        return config, None
    return replace(config, index=None), f"{flaws[0].file} is damaged ({flaws[0].problem}). {REBUILD}"
