name: Publish the site
on:
  push:
    branches: [main]
permissions:
  contents: read
concurrency: pages
jobs:
  build:
    runs-on: ubuntu-latest
    env:
      INKLING_CACHE: .cache/inkling
      ONNXRUNTIME_NODE_INSTALL: skip # keeps the CPU runtime, without downloading CUDA
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      # A saved cache never changes, so each run saves a new one and restores the latest.
      - uses: actions/cache/restore@v4
        id: restore
        with:
          path: .cache/inkling
          key: inkling-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: inkling-
      - run: npm ci
      - run: npm run build
      - run: npx --no inkling index dist --time-budget 1200
      - uses: actions/cache/save@v4
        if: always() # a failed run's vectors count too
        with:
          path: .cache/inkling
          key: ${{ steps.restore.outputs.cache-primary-key }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
