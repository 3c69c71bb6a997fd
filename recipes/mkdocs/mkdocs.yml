site_name: Lantern
theme:
  name: material
  font: false
plugins: [] # without the built-in search
extra_javascript:
  - path: search.js
    type: module
