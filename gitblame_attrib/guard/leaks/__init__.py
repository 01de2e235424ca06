"""Giveaways: whatever names me outright in what a push would send."""
