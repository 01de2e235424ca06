"""Attribute an account from the commits that a PyDriller traversal picks.

    python examples/mine_with_pydriller.py CLONE ACCOUNT

PyDriller rewrites the .git/config of the clone that it opens, so give it one of its own.
"""

import sys

from pydriller import Repository

from gitblame_attrib import api

clone, account = sys.argv[1:]
commits = Repository(clone, only_no_merge=True).traverse_commits()
chosen = (commit for commit in commits if not commit.msg.startswith("Release"))
print(api.report(chosen, [account]).to_frame().to_string(index=False))
