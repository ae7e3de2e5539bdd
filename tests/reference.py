"""The specifications, cell by cell. A board is a list of rows."""

OFFSETS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def each(board, value):
    return [[int(value(x, y)) for x in range(len(board[0]))] for y in range(len(board))]


def counts(board, torus):
    height, width = len(board), len(board[0])

    def alive(x, y):
        return board[y % height][x % width] if torus or (0 <= x < width and 0 <= y < height) else 0

    return each(board, lambda x, y: sum(alive(x + dx, y + dy) for dx, dy in OFFSETS))


def life(board, torus, rule="B3/S23"):
    birth, survival = rule[1:].split("/S")
    count = counts(board, torus)
    after = each(board, lambda x, y: str(count[y][x]) in (survival if board[y][x] else birth))
    labels = {(0, 0): 0, (1, 1): 1, (0, 1): 2, (1, 0): 3}
    outcome = each(board, lambda x, y: labels[board[y][x], after[y][x]])
    return after, {"previous": board, "count": count, "outcome": outcome}


def mutual_aid(board, torus, support_min, drain_max, **switches):
    proposal, evidence = life(board, torus)
    forecast = counts(proposal, torus)

    def decide(x, y):
        gate = "survival" if board[y][x] else "birth"
        if forecast[y][x] >= support_min and switches[f"support_{gate}"]:
            return 1
        if forecast[y][x] <= drain_max and switches[f"drain_{gate}"]:
            return 0
        return proposal[y][x]

    def outcome(x, y):
        if after[y][x] == proposal[y][x]:
            return evidence["outcome"][y][x]
        return 4 if after[y][x] else 5

    after = each(board, decide)
    return after, evidence | {
        "proposal": proposal,
        "forecast": forecast,
        "outcome": each(board, outcome),
    }


def switchboard(board, torus, partners, generation, rule, mode, interval, trigger_counts):
    side, frozen = len(board), counts(board, torus)

    def across(array, x, y):
        return array[partners[y * side + x] // side][partners[y * side + x] % side]

    def command(x, y):
        if mode == "periodic":
            return 4 if (generation + 1) % interval == 0 else 0
        return (frozen[y][x] in trigger_counts) + 2 * (across(frozen, x, y) in trigger_counts)

    def outcome(x, y):
        received = swapped[y][x] and exchanged[y][x] and after[y][x]
        return 4 if received else evidence["outcome"][y][x]

    trigger = each(board, command)
    exchanged = each(board, lambda x, y: across(board, x, y) if trigger[y][x] else board[y][x])
    swapped = each(board, lambda x, y: trigger[y][x] > 0 and across(board, x, y) != board[y][x])
    after, evidence = life(exchanged, torus, rule)
    return after, {
        "previous": board,
        "trigger_count": frozen,
        "trigger": trigger,
        "swapped": swapped,
        "exchanged": exchanged,
        "count": evidence["count"],
        "outcome": each(board, outcome),
    }


def step(world):
    """The next board and its evidence."""
    given = world.board.tolist(), world.grid.topology == "torus"
    if world.family.name == "switchboard":
        given += world.matching.partners.tolist(), world.generation
    rule = {"life": life, "mutual-aid": mutual_aid, "switchboard": switchboard}[world.family.name]
    return rule(*given, **world.rules.as_dict())
