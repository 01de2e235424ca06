"""Any source to samples: repositories, author folders and compiled programs."""
