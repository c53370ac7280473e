-- An action list that met a goal. The earliest for a goal is its reference plan.
CREATE TABLE plans (
    id INTEGER PRIMARY KEY,
    goal TEXT NOT NULL,
    count INTEGER NOT NULL,
    actions TEXT NOT NULL,
    planner TEXT NOT NULL,
    successes INTEGER NOT NULL,
    game_seconds REAL NOT NULL,
    UNIQUE (goal, actions)
);
