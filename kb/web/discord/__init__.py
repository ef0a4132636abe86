"""The `/ruling` command of a Discord application. `hosting/discord_endpoint.py` serves it."""
