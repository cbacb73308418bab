name: Validate

on:
  push:
    branches: [main]
  pull_request:
  # Both validators change their rules without any change here.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  hassfest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # hassfest takes every manifest.json for an integration, those of test doubles too.
          sparse-checkout: custom_components
      - uses: home-assistant/actions/hassfest@master

  hacs:
    runs-on: ubuntu-latest
    steps:
      - uses: hacs/action@main
        with:
          category: integration
