from zsdc_tui.sdk import Option, Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return [
        Plugin(
            "labeler",
            "concepts",
            "Names a group by its own phrases, or by the broader word that its documents never use.",
            "zsdc_plugins.labelers.concepts:Concepts",
        ),
        Plugin(
            "labeler",
            "svm-neighbours",
            "Kato and Ito's method: the nearest words to the keywords of a linear SVM.",
            "zsdc_plugins.labelers.svm_neighbours:SvmNeighbours",
            (
                Option("keywords", 10, "Keywords for each group (K).", minimum=1),
                Option("neighbours", 10, "Nearest words for each keyword (n).", minimum=1),
                Option("min_documents", 3, "Fewest documents that a noun must occur in.", minimum=1),
                Option("max_share", 0.5, "Largest share of documents that a noun may occur in.", minimum=0, maximum=1),
            ),
        ),
    ]
