version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - revive
    - unparam
  settings:
    misspell:
      mode: restricted # comments only: tests misspell names on purpose
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing
    paths:
      - node_modules

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
