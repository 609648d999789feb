"""The plugins that come with zsdc. They use only `zsdc_tui.sdk`, like anyone's."""
