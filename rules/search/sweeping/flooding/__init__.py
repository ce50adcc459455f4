"""All that one move reaches, for a search that needs no costs."""
