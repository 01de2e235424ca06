"""Named habits: choices between forms that a programmer would recognize, and could change.

Models do not see them. They put into words what a model found, and they are what advice edits.
"""
