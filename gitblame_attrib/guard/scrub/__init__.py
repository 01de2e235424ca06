"""Rewrites commits and tags that are not published yet, so that they give less away."""
