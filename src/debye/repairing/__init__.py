"""Finding the rules again after a site has changed, or for another site, from known records."""
