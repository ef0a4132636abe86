"""The `/ruling` command of a Discord application. `hosting/discord_endpoint.py` gives it its address."""
