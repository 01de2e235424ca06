"""Advice in an editor, over the Language Server Protocol. Needs the `lsp` extra."""
