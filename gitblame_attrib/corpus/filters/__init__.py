"""What is left out because its committer did not write it, or it can't be read."""
