from zsdc_tui.sdk import Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin(
            "clusterer",
            "graph",
            "Finds groups in the documents' neighbour graph, by meaning and by wording.",
            "zsdc_plugins.clusterers.graph:GraphClusterer",
        )
    ]
