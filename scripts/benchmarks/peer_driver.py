"""Give hallucinator one job, under its own Python. The job comes as JSON on standard input, and the answer goes out so.

It is under the AGPL, so it is only ever run, in a process and an environment of its own.
"""

import json
import sys
import time
from typing import Any

import hallucinator  # type: ignore[import-not-found]

# Every source but its offline copy of DBLP, by the names that it displays.
_ONLINE = (
    "ACL Anthology,arXiv,CrossRef,DOI,Europe PMC,GovInfo,IACR ePrint,Open Library,OpenAlex,PatentsView,PubMed,"
    "Semantic Scholar,Standards"
)


def verified(strings: list[str], database: str) -> tuple[float, list[bool]]:
    """The seconds that it took, and whether each string was verified. One that it cannot parse is not."""
    settings = hallucinator.ValidatorConfig()
    settings.dblp_offline_path = database
    settings.disabled_dbs = _ONLINE.split(",")
    settings.url_match = False
    settings.num_workers = 2
    checker, reader = hallucinator.Validator(settings), hallucinator.PdfExtractor()
    started = time.perf_counter()
    references = list(map(reader.parse_reference, strings))
    usable = [bool(reference and reference.title) for reference in references]
    results = iter(checker.check([each for each, is_usable in zip(references, usable, strict=True) if is_usable]))
    answers = [is_usable and next(results).status == "verified" for is_usable in usable]
    return time.perf_counter() - started, answers


def extracted(paths: list[str]) -> tuple[float, list[list[str]]]:
    """The seconds that it took, and the entries of each PDF."""
    reader = hallucinator.PdfExtractor()

    def entries(path: str) -> list[str]:
        try:
            return [each.raw_citation for each in reader.extract(path).references]
        except (RuntimeError, ValueError):  # a PDF that it gives up on counts as one with no entries
            return []

    started = time.perf_counter()
    lists = list(map(entries, paths))
    return time.perf_counter() - started, lists


if __name__ == "__main__":
    job: dict[str, Any] = json.load(sys.stdin)
    print(json.dumps(extracted(**job) if "paths" in job else verified(**job)))
