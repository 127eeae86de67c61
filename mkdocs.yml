site_name: patchwork-ref
site_description: The executable specification of the board game Patchwork
site_url: !ENV [SITE_URL, ""]
copyright: >-
  An unofficial project, under the MIT licence. Patchwork is a game by Uwe Rosenberg, published by Lookout Games.

# `make docs` writes this folder first, from docs/, spec/, the engine and the proofs.
docs_dir: build/docs
use_directory_urls: false

theme:
  name: material
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features: [navigation.footer, navigation.sections]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo
      toggle: { icon: material/weather-sunny, name: Switch to light }

extra_css: [assets/viewer.css, assets/site.css, assets/board.css]
extra_javascript: [assets/viewer.js, assets/site.js]

# The search and the copy buttons are our own, in docs/scripts.
plugins: []

markdown_extensions:
  - attr_list
  - md_in_html
  - tables
  - toc: { permalink: true, toc_depth: 2 }
  - pymdownx.highlight
  - pymdownx.superfences

validation:
  anchors: warn
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn

not_in_nav: |
  /games/
  /tests/

nav:
  - Home: index.md
  - Check your engine: check-your-engine.md
  - Check a patch table: patch-tables.md
  - Recipes: recipes.md
  - Solved endgames and perft: endgames.md
  - The game:
      - How to play: how-to-play.md
      - Try a position: play.md
      - Which edition?: editions.md
      - The patches: patches.md
      - The track: track.md
      - Glossary: glossary.md
      - Theorems: theorems.md
  - Rules:
      - All rules, traced: rules/index.md
      - rules/setup.md
      - rules/patch.md
      - rules/turn.md
      - rules/advance.md
      - rules/buy.md
      - rules/place.md
      - rules/income.md
      - rules/leather.md
      - rules/tile.md
      - rules/end.md
      - rules/score.md
  - Reference:
      - rules/protocol.md
      - Formats and downloads: formats.md
      - Command line: command-line.md
      - Python API: python-api.md
      - How check works: how-check-works.md
      - What a pass covers: what-a-pass-covers.md
      - Limits: limits.md
      - Compatibility: compatibility.md
      - Figures: figures.md
  - Contributing: contributing.md
