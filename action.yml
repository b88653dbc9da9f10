# docs/action.md describes this action. No expression may stand inside a `run:`, where its text would
# become code: values go through `env:`, to the scripts in action/.
name: flamedex
description: Publish flamegraphs and benchmarks for each commit, report regressions, and judge pull requests
branding:
  icon: bar-chart-2
  color: orange

inputs:
  job:
    description: run, compare, comment, install, or auto to choose by the event
    default: auto
  working-directory:
    description: The checkout to measure
    default: .
  config:
    description: The configuration, if it is not flamedex.ini at the top of the checkout
  bench:
    description: Measure only the benchmarks that match these globs, one to a line
  variant:
    description: Measure only this variant
  env:
    description: A name for this kind of machine
  revisions:
    description: REV or A..B for run, and BASE...HEAD for compare, in place of the event's commits
  max-commits:
    description: How many of a push's commits to measure, counting from the newest
    default: '10'
  shard:
    description: I/N, to do the Ith of N shares of run's work
  publish:
    description: true, false, or auto, which publishes what run measures but not what compare does
    default: auto
  branch:
    description: The branch to publish to
    default: gh-pages
  dir:
    description: The site's directory on that branch
    default: flamedex
  fail-on:
    description: Verdicts that fail the step, among regressed, inconclusive and incomparable
  when:
    description: Make a comment always, or only if something changed
    default: changed
  key:
    description: A name for this job's own comment and artifact, as in a matrix
  alert:
    description: true, false, or auto, which keeps an issue for each regression and only warns if it cannot
    default: auto
  author:
    description: Who the token writes as, such as APP[bot], if it is an app's
  report:
    description: For the job comment, a report to post in place of the first job's artifact
  from-source:
    description: true to compile flamedex even where a release has it ready
    default: 'false'
  token:
    description: The token with which to fetch, publish, comment and open issues
    default: ${{ github.token }}

outputs:
  report:
    description: The path of compare's report, in JSON
    value: ${{ steps.compare.outputs.report }}
  changed:
    description: true if something regressed or improved
    value: ${{ steps.run.outputs.changed || steps.comment.outputs.changed }}
  regressed:
    description: How many rows regressed
    value: ${{ steps.run.outputs.regressed || steps.comment.outputs.regressed }}
  headline:
    description: A few words, such as "2 regressions, 1 improvement"
    value: ${{ steps.run.outputs.headline || steps.comment.outputs.headline }}
  markdown:
    description: The verdicts and their causes, in Markdown
    value: ${{ steps.run.outputs.markdown || steps.comment.outputs.markdown }}
  causes:
    description: Each regression that run found, with its commit and its cause, in JSON
    value: ${{ steps.run.outputs.causes }}
  issues:
    description: The addresses of the issues that were opened
    value: ${{ steps.alert.outputs.issues }}
  comment-url:
    description: The comment's address, if there is one
    value: ${{ steps.comment.outputs.comment-url }}

runs:
  using: composite
  steps:
    - name: Choose the job
      id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/plan.sh"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_ALERT: ${{ inputs.alert }}
        INPUT_FROM_SOURCE: ${{ inputs.from-source }}
        INPUT_JOB: ${{ inputs.job }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_MAX_COMMITS: ${{ inputs.max-commits }}
        INPUT_PUBLISH: ${{ inputs.publish }}
        INPUT_WHEN: ${{ inputs.when }}
        EVENT_HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}

    # actions/cache itself saves only after a job that passed, and a regression fails the job.
    - name: Restore flamedex
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.cache-key }}

    - name: Download or build flamedex
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/build.sh"'
      env:
        INPUT_FROM_SOURCE: ${{ inputs.from-source }}
        PLAN_REPOSITORY: ${{ steps.plan.outputs.repository }}

    - name: Cache flamedex
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.cache-key }}

    - name: Put flamedex on PATH
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh"'
      env:
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}

    # Apart from the next steps, so that the project's commands do not inherit the token.
    - name: Fetch the commits
      id: fetch
      if: steps.plan.outputs.job == 'run' || steps.plan.outputs.job == 'compare'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/fetch.sh"'
      env:
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MAX_COMMITS: ${{ inputs.max-commits }}
        INPUT_REVISIONS: ${{ inputs.revisions }}
        INPUT_TOKEN: ${{ inputs.token }}
        EVENT_BEFORE: ${{ github.event.before }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        PLAN_JOB: ${{ steps.plan.outputs.job }}
        PLAN_PUBLISH: ${{ steps.plan.outputs.publish }}

    - name: Measure
      id: run
      if: steps.plan.outputs.job == 'run'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/run.sh"'
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BENCH: ${{ inputs.bench }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_ENV: ${{ inputs.env }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SHARD: ${{ inputs.shard }}
        FLAMEDEX_SITE_URL: ${{ env.FLAMEDEX_SITE_URL || steps.fetch.outputs.site-url }}

    - name: Compare
      id: compare
      if: steps.plan.outputs.job == 'compare'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/compare.sh"'
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BENCH: ${{ inputs.bench }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_ENV: ${{ inputs.env }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        FLAMEDEX_SITE_URL: ${{ env.FLAMEDEX_SITE_URL || steps.fetch.outputs.site-url }}
        PLAN_PUBLISH: ${{ steps.plan.outputs.publish }}

    # A failed build or a verdict has failed the action by now, and must still be shown.
    - name: Publish
      id: publish
      if: >-
        !cancelled() && steps.plan.outputs.publish == 'true' &&
        (steps.run.outputs.stored == 'true' || steps.compare.outputs.report != '')
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/publish.sh"'
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_TOKEN: ${{ inputs.token }}
        FETCH_SITE_URL: ${{ steps.fetch.outputs.site-url }}

    - name: Open and close issues
      id: alert
      if: >-
        !cancelled() && steps.plan.outputs.job == 'run' && inputs.alert != 'false' &&
        steps.publish.outputs.published == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/alert.sh"'
      env:
        INPUT_ALERT: ${{ inputs.alert }}
        INPUT_AUTHOR: ${{ inputs.author }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_TOKEN: ${{ inputs.token }}
        FLAMEDEX_SITE_URL: ${{ env.FLAMEDEX_SITE_URL || steps.fetch.outputs.site-url }}

    - name: Upload the report and its flamegraphs
      if: >-
        !cancelled() && steps.compare.outputs.report != '' &&
        steps.plan.outputs.has-artifacts == 'true'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.plan.outputs.artifact }}
        path: ${{ steps.plan.outputs.comparison }}
        overwrite: true

    # Unlike a name, a pattern may match nothing, as when the first job failed early.
    - name: Download the first job's report
      if: >-
        steps.plan.outputs.job == 'comment' && inputs.report == '' &&
        steps.plan.outputs.has-artifacts == 'true'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ steps.plan.outputs.artifact }}
        merge-multiple: true
        path: ${{ steps.plan.outputs.comparison }}
        run-id: ${{ github.event.workflow_run.id || github.run_id }}
        github-token: ${{ inputs.token }}

    - name: Comment
      id: comment
      if: >-
        (success() && steps.plan.outputs.job == 'comment') ||
        (!cancelled() && steps.compare.outputs.report != '')
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/comment.sh"'
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_AUTHOR: ${{ inputs.author }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_WHEN: ${{ inputs.when }}
        FLAMEDEX_SITE_URL: ${{ env.FLAMEDEX_SITE_URL || steps.fetch.outputs.site-url }}
        GITHUB_TOKEN: ${{ inputs.token }}
