name: Benchmarks
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency: # so that an older push cannot have the last word
  group: benchmarks-${{ github.ref }}
  cancel-in-progress: true
jobs:
  compare:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - uses: OWNER/flamedex@main
        with: {job: install}
      # Three dots compare with the merge base, so others' later commits are not blamed on this branch.
      - run: flamedex compare --run "$BASE...HEAD" --metric instructions --graphs out -o out/report.json
      - uses: actions/upload-artifact@v7
        with:
          name: comparison
          path: out
      - run: flamedex comment out/report.json --when changed
        env:
          GITHUB_TOKEN: ${{ github.token }}
