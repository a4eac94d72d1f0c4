"""Running things. Start at `scan.py`, which prepares a `run` of the stages side by side.

    Before a scan   config, config_template, user_lexicons, scan_plan, sample, sidecar, versions
    Reading         sources/ and pull/ give items to reading. Its workers run analysis, with fingerprinting,
                    redaction and ref_columns. barring keeps forgotten documents out.
    Resolving       resolving hands each resolution to matching (the index) and consulting (services/)
    Claims          claims/, models/
    Machinery       stage, pool, process_pool, worker, cluster/, faults, progress, summary

The rest each serve a command of their own.
"""
