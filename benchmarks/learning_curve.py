"""Draws mean macro-F1 against the number of answers, for quality.py."""

COLOURS = {"zsdc": "#1a6fd4", "small-text": "#d9730d"}


def draw(means, corpora, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for tool, colour in COLOURS.items():
        points = sorted((int(name.split("@")[1]), f1) for name, f1 in means.items() if name.startswith(f"{tool} F1@"))
        if points:
            axes.plot(*zip(*points, strict=True), marker=".", color=colour, label=tool)
    axes.axhline(means["nearest-name F1"], color="grey", linestyle="--", label="nearest name")
    axes.set(xlabel="Answers", ylabel=f"Macro-F1, mean of {corpora} corpora")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "zsdc"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
