"""For a dry run: the works whose abstracts a scan with `--claims` would ask for."""

from collections.abc import AsyncIterator
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

from pipeline import versions
from pipeline.claims.abstracts import Abstracts, LookUp
from pipeline.claims.full_texts import FullTexts
from pipeline.claims.rounds import GROUP, reach_of
from pipeline.claims.stage import CACHE_FILE
from pipeline.claims.works import works_of
from pipeline.config import Config
from pipeline.matching import IndexInUse
from pipeline.models.cache import Cache, Glimpse
from pipeline.pool import Pool
from pipeline.services.cascade import Cascade
from stages.models import MODEL_LANGUAGES
from warehouse.claims_backlog import claims_backlog
from warehouse.folder import Warehouse


async def abstracts_due(
    scratch: Warehouse, config: Config, index: IndexInUse | None, today: date, pool: Pool, cascade: Cascade
) -> AsyncIterator[list[LookUp]]:
    """For each work that is found and has no text, the look-ups in their order."""
    with closing(Cache(scratch.state / CACHE_FILE)) as cache:
        full_texts = FullTexts(config, cache)
        await full_texts.survey(pool)
    due = claims_backlog(
        scratch,
        rules=versions.claims_rules(config, full_texts.state),
        reach=reach_of(config, index, today),
        online=True,
        again=True,
        seed=config.seed,
        group=GROUP,
    )
    find = partial(works_of, index, config.match, today)
    with closing(Glimpse(Warehouse(Path(config.warehouse)).state / CACHE_FILE)) as held, due as (_, groups):
        abstracts = Abstracts(held, cascade, today)
        for group in groups:
            papers = [paper for paper in group if paper.language in MODEL_LANGUAGES]
            for found in await pool.run_chunk(find, papers, seconds=config.limits.seconds, if_lost=lambda *_: []):
                for works in found:
                    for position in sorted(works.sources.keys() - works.texts.keys() - works.private):
                        if (work := works.sources[position].record) and not (
                            full_texts.of(work) or abstracts.held(work)
                        ):
                            yield abstracts.look_ups(work)
