"""Orders the tests so that those on a server, which mostly wait, pass their time while others keep the cores busy."""

COMPUTING = 2  # workers that are given no test on a server
USUAL_SECONDS = 4


def seconds_waited(item):
    if mark := item.get_closest_marker("real_time"):
        return mark.args[0]
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return USUAL_SECONDS * ("driver" in item.fixturenames or parameters.get("scene") == "server")


def dealt(items, workers):
    """`--dist worksteal` gives each worker an equal run of the list, and an idle one takes from the end of another's.

    So the runs of the waiting workers begin with equal times of waiting, the longest tests first.
    """
    if workers <= COMPUTING:
        return items
    lanes = [[] for _ in range(workers - COMPUTING)]
    for item in sorted(filter(seconds_waited, items), key=seconds_waited, reverse=True):
        min(lanes, key=lambda lane: sum(map(seconds_waited, lane))).append(item)
    others, ordered = [item for item in items if not seconds_waited(item)], []
    for number, lane in enumerate(lanes):
        room = max(0, (len(items) - len(ordered)) // (workers - number) - len(lane))
        ordered, others = ordered + lane + others[:room], others[room:]
    return ordered + others
