project = "Lantern"
templates_path = ["_templates"]
html_js_files = [("../inkling/widget.js", {"type": "module"})]
html_sidebars = {"**": ["about.html", "inkling.html", "navigation.html"]}
