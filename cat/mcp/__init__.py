"""The library over the Model Context Protocol: tools that parse, call `cat.api` and answer."""
