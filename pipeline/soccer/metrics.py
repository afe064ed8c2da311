"""Eight metrics measure a player's place in the pass graph, in channel order."""

MEANINGS = {
    "betweenness": "How often the shortest passing route between two teammates runs through the player.",
    "clustering": "How many of the player's passing options can also pass to each other, forming triangles.",
    "eccentricity": "How many passes it takes to reach the player's most distant teammate.",
    "entropy": "How unpredictable it is where the ball will be two passes after the player has it.",
    "global_efficiency": "How few passes the player needs to reach the whole team.",
    "local_efficiency": "How well the player's neighbours stay connected if the player is taken out.",
    "pagerank": "How much of the ball the player would see if every open pass were equally likely.",
    "vulnerability": "How much more the player is tied to near neighbours than to the team as a whole.",
}
METRICS = tuple(MEANINGS)
SIDES = ("attack", "defence")


def metric_label(name: str) -> str:
    return "PageRank" if name == "pagerank" else name.replace("_", " ").capitalize()
