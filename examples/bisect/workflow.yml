# Fill in bisect-benchmark.ini on a branch named bisect/SOMETHING, and push it.
name: Bisect
on:
  push:
    branches: ['bisect/**']
permissions:
  contents: read
jobs:
  bisect:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/flamedex@main
        with: {job: install}
      - run: flamedex bisect --from-ini bisect-benchmark.ini
      # A search that names no single commit fails the step, and still has its figures.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: bisection
          path: |
            bisect-benchmark-result.json
            flamedex-site
