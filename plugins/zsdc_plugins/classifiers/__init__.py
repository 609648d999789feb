from zsdc_tui.sdk import Plugin, hookimpl


@hookimpl
def zsdc_plugins() -> list[Plugin]:
    return []
