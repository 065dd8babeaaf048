"""A document as Markdown, LaTeX or HTML."""
