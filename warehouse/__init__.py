"""Storing and asking. Start at `folder.py`: a scan commits batches to the `log`, and readers see a `snapshot` of it.

    Tables          schema (published), log_schema, digests, web_results, each declared with table
    The log         log, segments, compaction, and for some of its kinds ledger, kept, bars, metadata, runs, pulls
    What is due     inventory, backlog, due, found_works, claims_backlog, link_checks, helped by hints
    Publishing      snapshot, snapshot_parts, claims_snapshot, manifest, pins
    Asking          views/, query, standing, history, mix, prevalence/
    Damage          seals and flaws find it, errors names it, damage/ mends it
    Machinery       store, durable, sql, cores

index/ is a store of its own. review/, desk/, export/, report/ and pages/ serve people, and forgetting/ erases.
"""
