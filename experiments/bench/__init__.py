"""`make bench`: our speed beside the peers', on one core, in one run. Needs an idle machine."""
