name: Publish

on:
  push:
    branches: [main, master]
  schedule:
    - cron: "23 4 * * 1" # Mondays, UTC
  workflow_dispatch:

permissions: {}

# One run at a time, so that two never record ids at once.
concurrency:
  group: publish
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pages: read
    outputs:
      update: ${{ steps.update.outputs.result }}
      build: ${{ steps.build.outputs.result }}
    env:
      KB_MODEL: "off" # a static site is searched by words
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # with what the run before this one committed
          fetch-depth: 0

      - uses: actions/setup-python@v6
        with:
          python-version: "@PYTHON@"

      - id: pages
        uses: actions/configure-pages@v6

      - name: Install rulings-kb
        run: python -m pip install --quiet -r requirements.txt -c constraints.txt

      # The feed and the home page date an undated document by its file, and git keeps no such times.
      - name: Date each file by its commit
        run: |
          git ls-files -z -- sources ':!sources/_archive/_following' ':!*.tsv' | while IFS= read -r -d '' file; do
            touch -d "$(git --literal-pathspecs log -1 --format=%cI -- "$file")" "$file"
          done

      - name: Check the publishers' addresses
        id: update
        run: |
          result=ok
          kb update 2>&1 | tee "$RUNNER_TEMP/update.txt" || result=failed
          echo "result=$result" >> "$GITHUB_OUTPUT"
          sed 's/^/    /' "$RUNNER_TEMP/update.txt" >> "$GITHUB_STEP_SUMMARY"

      # A bad file fails the command, but the rest is built. Only a build that wrote nothing stops here.
      - name: Build
        id: build
        run: |
          result=ok
          kb build 2>&1 | tee "$RUNNER_TEMP/build.txt" || result=failed
          echo "result=$result" >> "$GITHUB_OUTPUT"
          if [ "$result" = failed ]; then
            sed 's/^/    /' "$RUNNER_TEMP/build.txt" >> "$GITHUB_STEP_SUMMARY"
            test -f kb.db
          fi

      # Before the site is published, so that no link is shown and then forgotten.
      - name: Commit new versions and the ledger
        run: |
          git add --all sources
          if ! git diff --cached --quiet; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit --quiet --message "Update the library"
            git push --quiet
          fi

      - name: Write the site
        env:
          KB_PUBLIC_URL: ${{ steps.pages.outputs.base_url }}
        run: kb site public

      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # An address that fails, or a bad file, does not hold up the site. It fails the run, so that somebody is told.
  documents:
    needs: build
    if: needs.build.outputs.update == 'failed' || needs.build.outputs.build == 'failed'
    runs-on: ubuntu-latest
    steps:
      - name: Report the failure
        run: |
          echo "::error::A document could not be updated or read, and stays as it was. This run's summary says why."
          exit 1
