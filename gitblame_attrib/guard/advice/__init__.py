"""The few edits that would make a change least like me."""
