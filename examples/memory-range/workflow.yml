name: Memory
on:
  workflow_dispatch:
    inputs:
      range:
        description: The commits to measure
        default: HEAD~5..HEAD
      variant:
        description: The variant to build, or * for all
        default: '*'
      environment:
        description: The tracker's name for this kind of machine
        default: linux-x86_64
permissions:
  contents: write
jobs:
  measure:
    runs-on: ubuntu-latest
    env: # inputs reach the commands as variables, and never as code
      RANGE: ${{ inputs.range }}
      VARIANT: ${{ inputs.variant }}
      ENVIRONMENT: ${{ inputs.environment }}
      TRACKER_URL: ${{ vars.MEMORY_TRACKER_URL }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      - run: pip install memray
      - uses: OWNER/flamedex@main
        with: {job: install}
      - run: flamedex run "$RANGE" --variant "$VARIANT" --env "$ENVIRONMENT"
      # What was measured, and the logs of what failed, go out after a failure too.
      - if: ${{ !cancelled() }}
        run: flamedex publish gh-pages
      - if: ${{ !cancelled() }}
        run: flamedex publish memory-tracker "$TRACKER_URL"
        env:
          MEMORY_TRACKER_TOKEN: ${{ secrets.MEMORY_TRACKER_TOKEN }}
      - run: flamedex log --changes
      - run: flamedex log --format csv >memory.csv
      - uses: actions/upload-artifact@v7
        with:
          name: memory
          path: memory.csv
