# The checks of `packaging/bootstrap.py lint`, which installs these tools into .venv at their pinned versions.
# They are taken from the PATH, so commit with .venv activated.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        files: \.(py|spec)$
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        files: \.(py|spec|md)$
      # A change can break a module that it does not touch, so these two check the whole package.
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
      - id: import-contracts
        name: import contracts
        entry: lint-imports
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
