"""Whether the style of a change can be linked to my public work."""
