version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    depguard:
      # Imports point down the table in docs/architecture.md. Each rule keeps one
      # layer out of all those below it.
      rules:
        # A Gem that ships with Facet imports only what a user's Gem can.
        gems-use-the-public-api:
          files: ["${base-path}/gems/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/internal/
            - pkg: github.com/facet-engine/facet/cmd/
        # A server links the Window Gem's components, and nothing that draws or plays.
        ebitengine-stays-in-the-client:
          files: ["$all", "!${base-path}/gems/window/client/**", "!${base-path}/gems/window/internal/sound/**"]
          deny:
            - pkg: github.com/hajimehoshi/
            - pkg: github.com/ebitengine/oto/
        below-cmd:
          files: ["${base-path}/internal/cli/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/cmd/
        below-cli:
          files: ["${base-path}/launch/**", "${base-path}/gemtest/**", "${base-path}/internal/host/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/cmd/
            - pkg: github.com/facet-engine/facet/internal/cli/
        below-gems:
          files: ["${base-path}/launch/**", "${base-path}/internal/host/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/gems/
        below-hosts:
          files: ["${base-path}/internal/host/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/launch$
            - pkg: github.com/facet-engine/facet/launch/
            - pkg: github.com/facet-engine/facet/gemtest$
        below-launch:
          files: ["${base-path}/editor/**", "${base-path}/app/**", "${base-path}/gem/**", "${base-path}/behavior/**", "${base-path}/prefab/**", "${base-path}/snapshot/**", "${base-path}/internal/format/**", "${base-path}/project/**", "${base-path}/settings/**", "${base-path}/debugdraw/**", "${base-path}/transform/**", "${base-path}/tick/**", "${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/cmd/
            - pkg: github.com/facet-engine/facet/gems/
            - pkg: github.com/facet-engine/facet/gemtest$
            - pkg: github.com/facet-engine/facet/launch$
            - pkg: github.com/facet-engine/facet/internal/cli/
            - pkg: github.com/facet-engine/facet/internal/host/
        below-editor:
          files: ["${base-path}/app/**", "${base-path}/gem/**", "${base-path}/behavior/**", "${base-path}/prefab/**", "${base-path}/snapshot/**", "${base-path}/internal/format/**", "${base-path}/project/**", "${base-path}/settings/**", "${base-path}/debugdraw/**", "${base-path}/transform/**", "${base-path}/tick/**", "${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/editor$
        below-app:
          files: ["${base-path}/gem/**", "${base-path}/behavior/**", "${base-path}/prefab/**", "${base-path}/snapshot/**", "${base-path}/internal/format/**", "${base-path}/project/**", "${base-path}/settings/**", "${base-path}/debugdraw/**", "${base-path}/transform/**", "${base-path}/tick/**", "${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/app$
        below-gem:
          files: ["${base-path}/prefab/**", "${base-path}/snapshot/**", "${base-path}/internal/format/**", "${base-path}/project/**", "${base-path}/settings/**", "${base-path}/debugdraw/**", "${base-path}/transform/**", "${base-path}/tick/**", "${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/gem$
            - pkg: github.com/facet-engine/facet/behavior$
        below-snapshot:
          files: ["${base-path}/internal/format/**", "${base-path}/project/**", "${base-path}/settings/**", "${base-path}/debugdraw/**", "${base-path}/transform/**", "${base-path}/tick/**", "${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/prefab$
            - pkg: github.com/facet-engine/facet/snapshot$
        below-settings:
          files: ["${base-path}/debugdraw/**", "${base-path}/transform/**", "${base-path}/tick/**", "${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/project$
            - pkg: github.com/facet-engine/facet/settings$
            - pkg: github.com/facet-engine/facet/internal/format/
        below-tick:
          files: ["${base-path}/entity/**", "${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/debugdraw$
            - pkg: github.com/facet-engine/facet/transform$
            - pkg: github.com/facet-engine/facet/tick$
        below-entity:
          files: ["${base-path}/property/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/entity$
        files-know-no-entities:
          files: ["${base-path}/internal/format/jsondoc/**", "${base-path}/internal/format/assets/**", "${base-path}/project/**", "${base-path}/settings/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/entity
        private-leaves:
          files: ["${base-path}/internal/atomicfile/**", "${base-path}/internal/dirlock/**", "${base-path}/internal/nearest/**", "${base-path}/internal/tree/**", "!$test"]
          deny:
            - pkg: github.com/facet-engine/facet/
        standard-library-only:
          files: ["${base-path}/ebus/**", "${base-path}/geom/**", "${base-path}/logbook/**", "${base-path}/problem/**", "!$test"]
          allow: [$gostd]
    errcheck:
      # Stopping is like Close, which the preset below lets a defer ignore.
      exclude-functions: ["(*github.com/facet-engine/facet/app.App).Stop"]
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      # A table of cases is long without being hard to follow.
      - path: _test\.go
        linters: [gocognit]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/facet-engine/facet]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  build-tags: [ship]
  allow-serial-runners: true
