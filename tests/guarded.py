"""A pseudonym's clone for the guard's tests. ME has a public history, and `ghost` is me too."""

import os
import subprocess

import synthetic
from repos import Repo, address

ME, MY_ADDRESS, MY_STYLE, MY_ZONE = "Dév Three", address("dev-3"), 3, "+0545"
OTHER_STYLE = 17


def write_public(folder):
    """Where I am known: dev-1 to dev-24, with dev-3 under a full name."""
    mine = [
        synthetic.Change(ME, MY_ADDRESS, each.time, each.message, each.files)
        for each in synthetic.changes("dev-3", MY_STYLE, 30)
    ]
    others = [each for each in synthetic.team(24, 10) if each.name != "dev-3"]
    repo = Repo(synthetic.write_repository(folder, [*mine, *others]))
    for number, part in enumerate(synthetic.NOUNS[:5]):
        # Round the clock, so that the one hour at which `Ghost` commits is no habit of mine.
        date = f"--date={repo.clock + number * synthetic.DAY // 5} {MY_ZONE}"
        repo.git(
            "commit", "--allow-empty", "-m", f"Tidy the {part}", date, author=ME, email=MY_ADDRESS
        )
    return repo


def write_upstream(folder):
    """Where I am not: 30 other people."""
    history = [each for n in range(30, 60) for each in synthetic.changes(f"dev-{n}", n, 8)]
    return synthetic.write_repository(folder, history)


class Ghost(Repo):
    """Runs git as a user would: the identity comes from the config, and hooks may refuse."""

    def configure(self):
        self.written = 0
        self.git("config", "user.name", "ghost")
        self.git("config", "user.email", address("ghost"))
        return self

    def run(self, *command, stdin=None, **env):
        self.clock += synthetic.DAY
        dates = {f"GIT_{role}_DATE": f"{self.clock} +0000" for role in ("AUTHOR", "COMMITTER")}
        return subprocess.run(
            command,
            cwd=self.path,
            env={**os.environ, **dates, **env},
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def sign_with_new_key(self, key):
        """An SSH key, which this clone also trusts."""
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        key.with_suffix(".allowed").write_text(f"* {key.with_suffix('.pub').read_text()}")
        self.git("config", "gpg.format", "ssh")
        self.git("config", "user.signingKey", str(key))
        self.git("config", "gpg.ssh.allowedSignersFile", str(key.with_suffix(".allowed")))

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def stage_style(self, style):
        """Stage new code in a style, and return a message in the same."""
        self.written += 1
        author = synthetic.Author(style, ("ghost", self.written))
        self.stage({f"src/new_{self.written}.c": author.function() + author.function()})
        return author.message()

    def commit_style(self, style):
        """A commit that no hook sees."""
        message = self.stage_style(style)
        self.git("commit", "-q", "--no-verify", "-m", message, author="ghost")
        return self.git("rev-parse", "HEAD")

    def slip(self, files, message="Note", author="ghost", email=None):
        """A commit of these files that no hook sees."""
        self.stage(files)
        self.git(
            "commit", "--no-verify", "--allow-empty", "-m", message, author=author, email=email
        )
        return self.git("rev-parse", "HEAD")


def found(result):
    """The kind and the place of each giveaway in a check's JSON."""
    return sorted({(leak["kind"], leak["where"]) for leak in result["leaks"]})
