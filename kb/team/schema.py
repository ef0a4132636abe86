"""The team store's tables, as migrations. Each step upgrades one format to the next, and a new store runs them all."""

_EVENTS = """
CREATE TABLE teams (
    event TEXT PRIMARY KEY,
    site TEXT NOT NULL,
    is_in_hall INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    needs_approval INTEGER NOT NULL DEFAULT 1,
    failure TEXT
);
CREATE TABLE judges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    name TEXT NOT NULL,
    is_head INTEGER NOT NULL DEFAULT 0,
    invitation_hash TEXT UNIQUE,
    invited_as_head INTEGER NOT NULL DEFAULT 0,
    invited_until REAL NOT NULL DEFAULT 0,
    sign_in_hash TEXT,
    signed_in_until REAL NOT NULL DEFAULT 0
);
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    judge TEXT NOT NULL,
    made TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    at_table TEXT NOT NULL,
    in_round TEXT NOT NULL,
    ruling TEXT NOT NULL,
    overrides INTEGER NOT NULL,
    status TEXT NOT NULL,
    house_ruling TEXT,
    UNIQUE (event, fingerprint)
);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    words TEXT NOT NULL,
    question TEXT NOT NULL,
    judge TEXT NOT NULL,
    asked TEXT NOT NULL,
    times INTEGER NOT NULL DEFAULT 1,
    UNIQUE (event, words)
);
"""

# Judges become people of the site, each with a role at one event and a sign-in that is valid only there.
_PEOPLE = """
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, name_key TEXT NOT NULL UNIQUE);
CREATE TABLE roles (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    scope TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (person, scope)
);
CREATE TABLE invitations (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    event TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    until REAL NOT NULL,
    promotes INTEGER NOT NULL,
    PRIMARY KEY (person, event)
);
CREATE TABLE sign_ins (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    event TEXT NOT NULL,
    hash TEXT NOT NULL,
    device TEXT NOT NULL,
    used REAL NOT NULL,
    until REAL NOT NULL
);
CREATE INDEX sign_ins_hash ON sign_ins (hash);
INSERT INTO people (id, name, name_key) SELECT min(id), name, casefold(name) FROM judges GROUP BY casefold(name);
CREATE TEMP VIEW moved AS
    SELECT judges.*, people.id AS person FROM judges JOIN people ON name_key = casefold(judges.name);
INSERT INTO roles SELECT person, event, iif(is_head, 'head judge', 'judge') FROM moved;
INSERT INTO invitations
    SELECT person, event, invitation_hash, invited_until, invited_as_head AND NOT is_head
    FROM moved WHERE invitation_hash NOT NULL;
INSERT INTO sign_ins (person, event, hash, device, used, until)
    SELECT person, event, sign_in_hash, 'Phone', signed_in_until - 14 * 24 * 3600, signed_in_until
    FROM moved WHERE sign_in_hash NOT NULL;
DROP VIEW moved;
DROP TABLE judges;
"""

_DESK = """
CREATE TABLE drafts (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    fields TEXT NOT NULL,
    revision INTEGER NOT NULL,
    author INTEGER,
    author_name TEXT NOT NULL,
    changed_by TEXT NOT NULL,
    changed TEXT NOT NULL,
    ruling TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    draft TEXT NOT NULL REFERENCES drafts ON DELETE CASCADE,
    name TEXT NOT NULL,
    made TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE asked (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    edition TEXT NOT NULL,
    question TEXT NOT NULL,
    asked TEXT NOT NULL,
    closed TEXT,
    closed_by TEXT,
    ruling TEXT,
    note TEXT
);
CREATE TABLE activity (
    id INTEGER PRIMARY KEY,
    made TEXT NOT NULL,
    name TEXT NOT NULL,
    game TEXT NOT NULL,
    what TEXT NOT NULL,
    ruling TEXT NOT NULL
);
CREATE TABLE webhook (address TEXT NOT NULL, failure TEXT);
CREATE TABLE announced (item TEXT PRIMARY KEY);
"""

STEPS = (_EVENTS, _PEOPLE + _DESK)
FORMAT = len(STEPS)
