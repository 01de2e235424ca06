"""The questions that users ask, answered as typed results."""
