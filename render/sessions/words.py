"""What a session says to the visitor. A page with no server gets the same sentences as data."""

WORDS = {
    "end_of_replay": "This is the end of the replay. Play or Step to go on from it.",
    "nothing_to_undo": "There is nothing to undo.",
    "out_of_reach": "Generation {generation:,} is out of reach; choose {first:,} to {last:,}",
    "outside_runs": "These runs have generations {first:,} to {last:,}",
    "no_events": "{family} has no events.",
    "none_earlier": "There is no earlier {event}.",
    "none_later": "There is no later {event} in this replay.",
    "none_back_to": "No {event} back to generation {generation:,}. Try again to look further.",
    "none_up_to": "No {event} up to generation {generation:,}. Try again to look further.",
    "next_step": "Next Step",
    "last_step": "Last Step",
    "difference": "Difference",
    "not_in_both": "not in both runs",
    "none_differs": "no cell differs",
    "cell_differs": "1 cell differs",
    "cells_differ": "{count:,} cells differ",
    "evidence_of_cell": "evidence differs in 1 cell",
    "evidence_of_cells": "evidence differs in {count:,} cells",
}
