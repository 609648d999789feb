import pytest
from zsdc_keywords import zsdc_plugins

from zsdc_tui.sdk.contracts import check_plugin


@pytest.mark.parametrize("plugin", zsdc_plugins(), ids=lambda plugin: plugin.name)
def test_contract(plugin):
    check_plugin(plugin)
