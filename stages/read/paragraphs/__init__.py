"""What Word, HTML and TEI share: paragraphs of styled runs, the lists among them, and the document that they make.

Start with `paragraph`, and then `assemble`.
"""
