"""What LaTeX and Markdown manuscripts share: the files that they name, and citations by key.

Start with `companions`.
"""
