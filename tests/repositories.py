"""Real git, for libraries that are kept in it."""

import subprocess

_SETTINGS = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org", "-c", "commit.gpgsign=false"]


def git(folder, *args):
    ran = subprocess.run(["git", *_SETTINGS, *map(str, args)], cwd=folder, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Change the library")
