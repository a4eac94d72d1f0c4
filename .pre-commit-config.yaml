# The quick part of `python3 scripts/test`, which must have made .venv. On Windows, its programs are in .venv/Scripts.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy --strict
        language: system
        types: [python]
        pass_filenames: false
      - id: imports
        name: import-linter
        entry: .venv/bin/lint-imports
        language: system
        types: [python]
        pass_filenames: false
      - id: manual
        name: the manual's links and generated pages
        entry: .venv/bin/pytest --quiet tests/test_docs.py
        language: system
        types_or: [python, markdown]
        pass_filenames: false
