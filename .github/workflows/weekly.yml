name: Weekly

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    name: Full verification
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - run: pip install -c requirements.lock -e ".[dask,data]" --group dev
      # A new seed each week tries new cases. The report records it.
      - run: >-
          llpverify verify --level full --seed "$GITHUB_RUN_NUMBER"
          --html report.html --json report.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: verification
          path: report.*

  history:
    name: Benchmark history
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - run: pip install -c requirements.lock -e ".[dask,data]" --group dev
      # Hosted machines differ, so each run measures all of its commits afresh on one of them.
      - run: python asv_benchmarks/history.py --steps 20 --machine github
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: dashboard
          path: asv_benchmarks/.asv/html
          include-hidden-files: true
