-- A world, as one player knows it. The identity changes when it is another world under the same name.
CREATE TABLE worlds (
    name TEXT PRIMARY KEY,
    identity TEXT NOT NULL,
    saved TEXT NOT NULL
);
-- One thing that is remembered there, as JSON. The key tells it from the others of its world.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    world TEXT NOT NULL,
    key TEXT NOT NULL,
    entry TEXT NOT NULL,
    UNIQUE (world, key)
);
