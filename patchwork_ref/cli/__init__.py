"""Arguments and exit codes."""

# Each command's module loads only when it is needed: `engine` starts often, and few commands need a solver.
MODULES = {
    "check": "check",
    "verify": "games",
    "table": "table",
    "summary": "summary",
    "explain": "learn",
    "show": "games",
    "moves": "games",
    "perft": "games",
    "solve": "solve",
    "export": "games",
    "adapter": "learn",
    "engine": "engine",
    "prove": "theorems",
    "find": "find",
    "fill": "fill",
}
