"""Audit journals and archives for pasted answer-engine text and for fabricated or wrong references.

Only the names in `__all__` are offered to programs.
"""

from citesift.analyses import association, compare, methods, prevalence, query, trend, vocabulary
from citesift.api import build_index, check, cite, evaluate, scan
from citesift.exports import export
from citesift.reports import report
from citesift.sources import source_domains, source_gates, source_mix, source_overlap
from pipeline.summary import ScanSummary
from stages.errors import CitesiftError, StorageError, UsageError

__all__ = [
    "CitesiftError",
    "ScanSummary",
    "StorageError",
    "UsageError",
    "association",
    "build_index",
    "check",
    "cite",
    "compare",
    "evaluate",
    "export",
    "methods",
    "prevalence",
    "query",
    "report",
    "scan",
    "source_domains",
    "source_gates",
    "source_mix",
    "source_overlap",
    "trend",
    "vocabulary",
]
