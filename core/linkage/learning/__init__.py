"""Learning how likely each retrieved pair is to be one person, from the filters alone."""
