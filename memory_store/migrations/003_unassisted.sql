-- A plan that a model made unassisted has a record of its own, even if rules or another model made the same one.
CREATE TABLE new_plans (
    id INTEGER PRIMARY KEY,
    goal TEXT NOT NULL,
    count INTEGER NOT NULL,
    actions TEXT NOT NULL,
    planner TEXT NOT NULL,
    successes INTEGER NOT NULL,
    game_seconds REAL NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    role TEXT NOT NULL DEFAULT 'plan',
    summarised INTEGER NOT NULL DEFAULT 0,
    unassisted INTEGER NOT NULL DEFAULT 0,
    UNIQUE (goal, actions, planner, unassisted)
);
INSERT INTO new_plans SELECT *, 0 FROM plans;
DROP TABLE plans;
ALTER TABLE new_plans RENAME TO plans;
