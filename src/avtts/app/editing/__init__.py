"""Editing a project, without Qt: the document, its edits, and saving, importing and recovery."""
